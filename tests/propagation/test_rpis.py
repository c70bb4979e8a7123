from collections import Counter
from datetime import timedelta

import numpy as np
import pytest

from calltide.udf.propagation import trees
from tests.propagation import oracle
from tests.propagation.oracle import MONDAY

TABLES = ["call_links", "rpis", "rpi_nodes", "rpi_calls", "service_numbers"]


def stored_rpis(con):
    number = dict(con.execute("select subscriber_id, number from subscribers").fetchall()) | {None: None}
    found = []
    for rpi_id, day, started_at, duration_s, source, leader, *shape in con.execute(
        """select rpi_id, day, started_at, duration_s, source_id, leader_id,
        n_calls, n_subscribers, depth, topology from rpis order by rpi_id"""
    ).fetchall():
        nodes = con.execute(
            "select subscriber_id, parent_id, depth, n_children from rpi_nodes where rpi_id = ?", [rpi_id]
        ).fetchall()
        calls = con.execute(
            """select caller_id, callee_id, started_at, duration_s
            from rpi_calls join calls using (day, call_id) where rpi_id = ? order by call_id""",
            [rpi_id],
        ).fetchall()
        found.append(
            (
                (day, started_at, duration_s, number[source], number[leader], *shape),
                {number[member]: (number[parent], *rest) for member, parent, *rest in nodes},
                [(number[caller], number[callee], *rest) for caller, callee, *rest in calls],
            )
        )
    return found


def expected_rpis(rows, window_s, fewest, share, left_out):
    for tree in oracle.trees(rows, window_s, left_out):
        members = oracle.flow(tree)
        parents = {member: parent for member, (parent, _) in members.items()}
        children, first = Counter(parents.values()), tree[0]
        if len(members) >= fewest:
            yield (
                (
                    oracle.day_of(first),
                    first[2],
                    max((call[2] - first[2]).total_seconds() + (call[3] or 0) for call in tree),
                    first[0],
                    oracle.leader(parents, share),
                    len(tree),
                    len(members),
                    max(depth for _, depth in members.values()),
                    oracle.topology(parents),
                ),
                {member: (*rest, children[member]) for member, rest in members.items()},
                tree,
            )


@pytest.mark.parametrize(
    ("seed", "n_people", "window_s", "fewest", "share", "limit"),
    [
        (0, 60, 1200, 5, 0.75, 200),
        (1, 25, 0, 2, 0.75, 200),
        (2, 40, 300, 3, 0.25, 200),
        (3, 40, 1200, 4, 0.5, 6),
        (4, 12, 600, 2, 1.0, 17),
    ],
)
def test_rpis_and_links_equal_the_oracles(build, seed, n_people, window_s, fewest, share, limit):
    rows = oracle.random_log(seed, 300, n_people)
    settings = {"rpi_min_subscribers": fewest, "leader_share": share, "service_calls_per_day": limit}
    con = build(rows, only=TABLES, rpi_window_s=window_s, day_start_hour=4, **settings)
    services = oracle.services(rows, limit)
    expected = list(expected_rpis(rows, window_s, fewest, share, services))
    assert expected
    assert bool(services) == (limit < 200)
    assert stored_rpis(con) == expected
    links = con.execute(
        """with places as (select call_id, row_number() over (order by call_id) - 1 as place from calls)
        select later.place, number, earlier.place, lag_s
        from call_links
        join subscribers using (subscriber_id)
        join places as later using (call_id)
        join places as earlier on earlier.call_id = earlier_call_id
        order by all"""
    )
    assert links.fetchall() == sorted(oracle.links(rows, window_s, services))
    assert {number for (number,) in con.execute("select number from service_numbers").fetchall()} == services


def test_the_kernel_equals_the_oracle_on_many_logs():
    for seed in range(150):
        rows = [
            call
            for call in oracle.random_log(seed, 120, 5 + seed % 30)
            if oracle.day_of(call) == MONDAY.date()
        ]
        rows = oracle.ordered(rows, set())
        caller, callee = (np.int32([int(call[side][1:]) for call in rows]) for side in (0, 1))
        start = np.array([(call[2] - MONDAY).total_seconds() for call in rows])
        end = start + [call[3] or 0 for call in rows]
        tree = trees.assign_trees(trees.link_calls(trees.Calls(caller, callee, start, end), 300.0, 40))
        found = [[rows[i] for i in np.flatnonzero(tree == first)] for first in np.unique(tree)]
        assert found == oracle.trees(rows, 300)


def test_calls_that_share_nobody_make_no_rpi(build):
    con = build([("a", "b", MONDAY, 5), ("c", "d", MONDAY, 5)], only=TABLES, day_start_hour=4)
    assert stored_rpis(con) == []


@pytest.mark.parametrize("shape", ["hub", "chain"])
def test_one_huge_tree(build, shape):
    n = 20_000
    rows = [
        (f"n{i}", "hub" if shape == "hub" else f"n{i + 1}", MONDAY + timedelta(seconds=i), 30)
        for i in range(n)
    ]
    con = build(rows, only=["rpis"], service_calls_per_day=1e9, day_start_hour=4)
    assert con.execute("select n_subscribers, depth, topology from rpis").fetchall() == [
        (n + 1, 2, "call_then_star") if shape == "hub" else (n + 1, n, "chain")
    ]
