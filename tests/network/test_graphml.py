"""networkx reads the exported network back."""

import networkx as nx
import pytest

import calltide
from tests.network.conftest import AWKWARD
from tests.network.graphs import graph_of
from tests.support import log_table


@pytest.fixture(scope="module")
def files(awkward, tmp_path_factory):
    return calltide.export(awkward, tmp_path_factory.mktemp("graphs"), format="graphml")


def by_number(path):
    graph = nx.read_graphml(path)
    return nx.relabel_nodes(graph, dict(graph.nodes(data="number")))


def test_the_network_has_every_name_and_call(files, awkward_rows):
    assert [path.name for path in files] == ["rpis.graphml", "network.graphml"]
    graph = by_number(files[1])
    expected = nx.relabel_nodes(graph_of(awkward_rows), {"be\x07ll": "be?ll"})  # XML has no such character.
    assert set(graph) >= set(AWKWARD) - {"be\x07ll"}
    assert sorted(graph.edges(data="weight")) == sorted(expected.edges(data="weight"))
    assert dict(graph.nodes(data="pagerank")) == pytest.approx(nx.pagerank(graph, tol=1e-13, max_iter=500))


def test_nodes_carry_their_results_and_attributes(files, awkward):
    nodes = by_number(files[1]).nodes
    with calltide.connect(awkward) as con:
        (stored,) = (
            con.sql(
                "from subscribers natural join network_positions natural join indicators where number = 'p10'"
            )
            .project("* exclude (subscriber_id)")
            .to_arrow_table()
            .to_pylist()
        )
    known = {name: value for name, value in stored.items() if value is not None}
    assert nodes["p10"] == known | {
        "label": "p10",
        "tenure": 1.5,
        'plan <"&>': "a < b",
        "attribute_Degree": "BSc",
    }
    assert "tenure" not in nodes["p11"]


def test_a_partial_file_exports_what_it_has(tmp_path, awkward_rows):
    path = calltide.build(log_table(awkward_rows), tmp_path / "calls.duckdb", only="contacts").path
    (file,) = calltide.export(path, tmp_path / "out", format="graphml")
    assert len(nx.read_graphml(file)) == 60
