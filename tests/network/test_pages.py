"""The Network page, and a subscriber's contacts and days."""

import calltide
from calltide.report.blocks import Charts, Table, Text, blocks_of
from calltide.report.pages import network
from calltide.report.results import open_report
from calltide.report.static import page_html
from tests.network.graphs import MONDAY
from tests.support import log_table


def drawn(sections, results):
    """The charts and tables by title. Nothing may fail or be missing."""
    found = {}
    for block in blocks_of(sections, results):
        assert isinstance(block, Charts | Table | Text), block
        assert "error" not in getattr(block, "html", ""), block
        shown = block.side_by_side if isinstance(block, Charts) else [block] * isinstance(block, Table)
        found |= {each.title: each for each in shown}
    return found


def test_the_network_page_shows_communities_and_central_people(awkward):
    with open_report(awkward) as results:
        shown = drawn(network.SECTIONS, results)
        assert len(shown) == 7
        assert list(shown["Communities"].rows.frame.n_people) == [20, 20, 20]
        assert shown["The most central people"].rows.frame.pagerank.is_monotonic_decreasing
        shared = page_html(network.PAGE, results)
    assert "Communities" in shared
    assert "p10" not in shared


def test_one_call_is_enough_for_the_pages(tmp_path):
    path = calltide.build(
        log_table([("a", "b", MONDAY, 5)]), tmp_path / "one.duckdb", only="network_findings"
    ).path
    with open_report(path) as results:
        assert "Communities" in drawn(network.SECTIONS, results)
