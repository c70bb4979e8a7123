"""The Alerts page, live and in the HTML summary."""

import re
from datetime import datetime

import pytest

import calltide
from calltide.report.pages.unusual import PAGE
from calltide.report.results import open_report
from calltide.report.static import page_html
from tests.alerts.town import DAY, DAYS, EXPECTED, ROWS, at
from tests.report.test_pages import assert_sound, draw, own_main_module  # noqa: F401
from tests.support import log_table

TABLES = ["alert_findings"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return calltide.build(
        log_table(ROWS), tmp_path_factory.mktemp("pages") / "a.duckdb", only=TABLES, threads=1
    ).path


def listed(path):
    return draw(path, "unusual").app.dataframe[0].value


def address(episodes, number):
    (link,) = episodes.episode_id[episodes.number == number]
    return re.fullmatch(r"unusual\?id=(\d+)", link)[1]


def test_episodes_are_listed_newest_and_gravest_first(path):
    episodes = listed(path)
    assert len(episodes) == len(EXPECTED)
    assert list(episodes.number[:2]) == ["holiday robocaller", "robocaller"]
    assert episodes.number.iloc[-1] == "clock"


@pytest.mark.parametrize(("number", "new"), [("hijacked", 30), ("never answered", 30)])
def test_an_episode_opens_on_the_numbers_days_and_is_marked(path, number, new):
    page = draw(path, "unusual", id=address(listed(path), number))
    assert_sound(page)
    assert number in page.lead
    bars, (shade,) = page.figures[1]["data"][1], page.figures[1]["layout"]["shapes"]
    marked = [n for day, n in zip(bars["x"], bars["y"], strict=True) if shade["x0"] < day < shade["x1"]]
    assert marked == [new] and shade["x0"] < str(DAY) < shade["x1"]
    assert len(bars["x"]) == (len(DAYS) if number == "hijacked" else 1)


@pytest.mark.parametrize("wanted", ["0", "robocaller"])
def test_an_unknown_address_is_told(path, wanted):
    assert "There is no such alert" in draw(path, "unusual", id=wanted).text


def test_the_summary_names_nobody(path):
    with open_report(path) as results:
        html = page_html(PAGE, results)
    assert "Alerts by day" in html and "Episodes" not in html
    assert not [number for number, *_ in EXPECTED if number in html]


def test_a_link_outlasts_a_late_file_and_a_log_with_no_dates_shows_none(tmp_path):
    def calls(*days):
        starts = [
            int((at(day, 9 + step / 6) - datetime(2024, 4, 1)).total_seconds())
            for day in days
            for step in range(30)
        ]
        (file := tmp_path / f"{days[0]}.csv").write_text(
            "caller,callee,start\n" + "".join(f"clock,server,{start}\n" for start in starts)
        )
        return file

    path = calltide.build(calls(DAYS[1], DAYS[2]), tmp_path / "a.duckdb", only=TABLES, day_start_hour=4).path
    link = address(listed(path), "clock")
    calltide.add(path, calls(DAYS[0]))
    page = draw(path, "unusual", id=link)
    assert_sound(page)
    assert "on day 1" in page.lead and "3 days" in page.text
    assert page.figures[0]["data"][0]["x"] == [1, 2, 3]
