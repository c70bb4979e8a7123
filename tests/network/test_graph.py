"""Contacts, PageRank and communities, against plain counts and networkx."""

from collections import Counter, defaultdict
from datetime import timedelta

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from calltide.engine import partitions
from calltide.engine.runner import Runner
from calltide.udf.network.graph import analyse_graph
from tests.network.graphs import MONDAY, as_rows, graph_of, planted

TABLES = ["network_findings", "contacts_of", "shared_contacts"]
POSITIONS = "select number, pagerank, community from network_positions join subscribers using (subscriber_id)"
PERSONAL = [
    *as_rows(*planted(120, 1300, size=30, outside_share=0.12)),
    ("p1", "never calls", MONDAY, 5),
    ("never called", "p2", MONDAY, 5),
    ("apart", "as well", MONDAY, 5),
]
WITH_SERVICE = [
    *((f"p{i % 120}", "helpline", MONDAY + timedelta(seconds=i), 30) for i in range(250)),
    ("only complains", "helpline", MONDAY, 30),
]
ROWS = PERSONAL + WITH_SERVICE


@pytest.fixture(scope="module")
def con(build):
    return build(ROWS, only=TABLES, day_start_hour=0, rpi_min_subscribers=4, subscribers="all")


def column_by_number(con, column):
    rows = con.execute(
        f"select number, {column} from network_positions join subscribers using (subscriber_id)"
    )
    return {number: value for number, value in rows.fetchall() if value is not None}


def groups_of(community):
    groups = defaultdict(set)
    for number, label in community.items():
        groups[label].add(number)
    return [groups[label] for label in sorted(groups)]


def test_contacts_count_each_pair_from_both_sides(con):
    calls = defaultdict(list)
    for caller, callee, start, duration in ROWS:
        calls[caller, callee].append((True, start.date(), duration))
        calls[callee, caller].append((False, start.date(), duration))
    expected = []
    for pair, rows in calls.items():
        is_out, days, durations = zip(*rows, strict=True)
        talk = sum(filter(None, durations)) or None
        expected.append((*pair, is_out.count(True), is_out.count(False), talk, min(days), max(days)))
    found = con.execute("""
        select own.number, others.number, n_out, n_in, talk_s, first_day, last_day
        from contacts
        join subscribers as own using (subscriber_id)
        join subscribers as others on others.subscriber_id = contact_id
    """).fetchall()
    assert sorted(found) == sorted(expected)


def test_the_macros_list_contacts_and_shared_ones(con):
    graph = graph_of(ROWS, nx.Graph)
    listed = con.execute("select number, n_out + n_in from contacts_of('p1')").fetchall()
    assert dict(listed) == {number: edge["weight"] for number, edge in graph["p1"].items()}
    assert [n for _, n in listed] == sorted((n for _, n in listed), reverse=True)
    shared = con.execute("select * exclude (contact_id) from shared_contacts('p1', 'p2')").fetchall()
    assert sorted(shared) == sorted(
        (each, graph["p1"][each]["weight"], graph["p2"][each]["weight"])
        for each in nx.common_neighbors(graph, "p1", "p2")
    )
    assert len(shared) > 1
    assert con.execute("from contacts_of('unknown')").fetchall() == []


def test_pagerank_is_networkx_s_without_the_services(con):
    expected = nx.pagerank(graph_of(PERSONAL), tol=1e-14, max_iter=1000)
    assert column_by_number(con, "pagerank") == pytest.approx(expected, rel=1e-7)
    assert column_by_number(con, "degree") == dict(graph_of(ROWS, nx.Graph).degree)
    central = {number for number, is_central in column_by_number(con, "is_central").items() if is_central}
    assert central == set(sorted(expected, key=expected.get)[-(len(expected) // 20) :])


def test_planted_communities_are_recovered_and_measured(con):
    groups = groups_of(column_by_number(con, "community"))
    assert sorted(map(len, groups), reverse=True) == [*map(len, groups)]
    wanted = [{f"p{i}" for i in range(first, first + 30)} for first in range(0, 120, 30)]
    wanted[0] |= {"never calls", "never called"}
    assert sorted(map(sorted, groups)) == sorted(map(sorted, [*wanted, {"apart", "as well"}]))
    graph = graph_of(PERSONAL, nx.Graph)
    assert con.execute("select n_people, n_pairs, modularity from network_summary").fetchall() == [
        (len(graph), graph.size(), pytest.approx(nx.community.modularity(graph, groups)))
    ]
    assert con.execute("select n_people, n_calls_inside, n_calls_outside from communities").fetchall() == [
        (len(each), graph.subgraph(each).size("weight"), nx.cut_size(graph, each, weight="weight"))
        for each in groups
    ]


def test_modularity_is_no_lower_than_networkx_s_louvain_on_a_hard_graph():
    callers, callees, counts = (each.astype(np.int32) for each in planted(1500, 9000, 50, outside_share=0.4))
    graph = nx.Graph()
    for caller, callee, n in zip(callers.tolist(), callees.tolist(), counts.tolist(), strict=True):
        graph.add_edge(
            caller, callee, weight=n + graph.get_edge_data(caller, callee, {"weight": 0})["weight"]
        )
    found = analyse_graph(callers, callees, counts, 0 * counts, seed=0).community
    theirs = nx.community.louvain_communities(graph, seed=0)
    modularity = nx.community.modularity(graph, groups_of({node: found[node] for node in graph}))
    assert modularity >= nx.community.modularity(graph, theirs)
    truth = np.arange(1500) // 50
    their_labels = [
        next(label for label, group in enumerate(theirs) if node in group) for node in range(1500)
    ]
    assert adjusted_rand_score(truth, found) >= adjusted_rand_score(truth, their_labels)


def test_only_the_graph_and_the_seed_decide(build, monkeypatch):
    graph = planted(150, 400, size=150)  # With no communities to find, every arbitrary choice shows.

    def positions(timing, **options):
        con = build(as_rows(*graph, seed=timing), only="network_positions", subscribers="all", **options)
        return sorted(con.execute(POSITIONS).fetchall())

    first = positions(0)
    assert positions(0, seed=1) != first
    monkeypatch.setattr(partitions, "MOST_CALLS", 300)
    assert positions(1, threads=3) == first


def test_rpis_and_leaders_are_set_against_the_network(con):
    community = dict(con.execute("select subscriber_id, community from network_positions").fetchall())
    steps = con.execute("select rpi_id, subscriber_id, parent_id from rpi_nodes where depth > 0").fetchall()
    crossing = [rpi for rpi, member, parent in steps if community[member] != community[parent]]
    label = column_by_number(con, "community")
    calls = [frozenset(row[:2]) for row in PERSONAL]
    shares = [np.mean([label[a] != label[b] for a, b in pairs]) for pairs in (calls, set(calls))]
    expected = len({step[0] for step in steps}), len(set(crossing)), len(crossing) / len(steps), *shares
    assert con.execute("from rpi_crossings").fetchall() == [pytest.approx(expected)]
    assert 0 < expected[1] < expected[0]

    leaders = {number for (number,) in con.execute("select number from leaders").fetchall()}
    kinds = Counter(
        (number in leaders, central) for number, central in column_by_number(con, "is_central").items()
    )
    found = con.execute("select is_leader, is_central, n_people from leaders_and_central")
    assert {row[:2]: row[2] for row in found.fetchall()} == kinds


def test_outsiders_are_in_the_graph_but_not_in_the_ranking(build, tmp_path):
    (tmp_path / "ours.csv").write_text("number\n" + "".join(f"p{i}\n" for i in range(40)))
    con = build(PERSONAL, only=TABLES, subscribers=tmp_path / "ours.csv")
    assert sorted(column_by_number(con, "rank").values()) == [*range(1, 41)]
    assert len(column_by_number(con, "pagerank")) == 124
    assert (
        "sample of 40 subscribers"
        in dict(con.execute("select key, finding from network_findings").fetchall())["sample"]
    )


def test_a_graph_too_large_for_the_limit_is_skipped_alone(build, monkeypatch):
    run = Runner.run

    def leave_little_memory(runner, step):
        runner.con.execute(f"set variable memory = {runner.memory if step.kind == 'check' else 1000}")
        run(runner, step)

    monkeypatch.setattr(Runner, "run", leave_little_memory)
    con = build(PERSONAL, only=TABLES)
    assert column_by_number(con, "pagerank") == {}
    assert column_by_number(con, "degree") == dict(graph_of(PERSONAL, nx.Graph).degree)
    findings = dict(con.execute("select key, finding from network_findings").fetchall())
    assert "--memory-limit of 0.1GB" in findings["skipped"]
    assert findings.keys().isdisjoint(["communities", "leaders", "rpi_crossings"])
