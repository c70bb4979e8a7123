from datetime import timedelta
from pathlib import Path

import duckdb
import numpy as np
import pytest

import calltide
import calltide.sql
from calltide.engine.steps import step
from tests.propagation import oracle
from tests.propagation.oracle import MONDAY
from tests.propagation.traffic import as_table, independent_callers
from tests.support import log_table

STEPS = [step(path.stem) for path in (Path(calltide.sql.__file__).parent / "propagation").rglob("*.sql")]
PUBLIC = [each.name for each in STEPS if each.place == "main"]
TABLES = [each.name for each in STEPS if each.place == "main" and "macro" not in each.kind]


@pytest.mark.parametrize("rows", [[], [("a", "b", MONDAY, None)]])
def test_every_table_builds_on_next_to_nothing(build, rows):
    con = build(rows, only=PUBLIC)
    assert con.execute("from rpis").fetchall() == []
    assert (
        con.execute("select finding from propagation_findings where key = 'rpis'")
        .fetchone()[0]
        .startswith("No RPI was found")
    )
    assert "--cell" in con.execute("select reason from colocation").fetchone()[0]


def test_row_order_and_threads_change_nothing(build):
    rng = np.random.default_rng(0)
    calls = independent_callers(rng, 150, 20, 0.1)
    log = as_table(*calls, cell=rng.integers(4, size=len(calls[0])))
    one, other = (
        build(rows, only=PUBLIC, threads=threads, null_replicas=9, null_sample_calls=1500, day_start_hour=4)
        for rows, threads in [(log, 1), (log.take(rng.permutation(len(log))), 3)]
    )
    for table in set(TABLES) - {"service_numbers"}:
        first, second = (con.execute(f"from {table} order by all").fetchall() for con in (one, other))
        assert first and first == second, table
    n_rpis = one.execute("select count(*) from rpis").fetchone()
    for table in (
        "rpi_days",
        "rpi_weekdays",
        "rpi_topologies",
        "rpi_distributions where measure = 'duration_s'",
    ):
        assert one.execute(f"select sum(n_rpis) from {table}").fetchone() == n_rpis


def test_the_stored_macros_answer_in_a_plain_client(tmp_path):
    pairs = ["ab", "bc", "db", "ce", "ca"]
    rows = [(*pair, MONDAY + timedelta(hours=5, minutes=i), 5) for i, pair in enumerate(pairs)]
    calltide.build(
        log_table(rows), tmp_path / "calls.duckdb", only=["rpi_tree", "rpi_timeline", "rpis_of", "reached_by"]
    )
    con = duckdb.connect(tmp_path / "calls.duckdb", read_only=True)
    ((rpi_id, role),) = con.execute("select rpi_id, role from rpis_of('b')").fetchall()
    assert role == "relay"
    assert con.execute("select number, parent_number, depth from rpi_tree(?)", [rpi_id]).fetchall() == [
        *[("a", None, 0), ("b", "a", 1), ("c", "b", 2), ("d", "b", 2), ("e", "c", 3)]
    ]
    assert con.execute("select list(caller || callee) from rpi_timeline(?)", [rpi_id]).fetchone() == (pairs,)
    assert con.execute("select number, fewest_steps from reached_by('b')").fetchall() == [
        ("c", 1),
        ("d", 1),
        ("e", 2),
    ]
    assert (
        con.execute("from reached_by('e')").fetchall()
        == con.execute("from rpis_of('nobody')").fetchall()
        == []
    )


@pytest.mark.parametrize("calls_each_day", [(4, 4, 40), (12, 4, 4, 4)])
def test_known_rpis_use_the_services_known_at_the_time(build, calls_each_day):
    rows = [
        ("desk", f"n{i}", MONDAY + timedelta(days=day, hours=5, minutes=i), 5)
        for day, n_calls in enumerate(calls_each_day)
        for i in range(n_calls)
    ]
    con = build(rows, only=["forests", "days"], service_calls_per_day=7, day_start_hour=4)
    found = con.execute(
        "select day, count(distinct rpi_id) filter (is_known) from days"
        " left join internal.forests using (day) group by day"
    ).fetchall()
    assert len(found) == len(calls_each_day)
    for day, n_rpis in found:
        assert n_rpis == (not oracle.services([call for call in rows if oracle.day_of(call) <= day], 7))


@pytest.mark.parametrize("seed", range(4))
def test_a_disputed_day_has_both_versions_of_its_trees(build, seed):
    rows = oracle.random_log(seed, n_calls=300, n_people=60)
    settings = {"service_calls_per_day": 5, "rpi_min_subscribers": 2, "day_start_hour": 4}
    con = build(rows, only=["forests"], **settings)
    assert len(con.execute("select distinct is_final, is_known from internal.forests").fetchall()) == 3
    for day in {oracle.day_of(call) for call in rows}:
        so_far = [call for call in rows if oracle.day_of(call) <= day]
        for version, judged in ("is_final", rows), ("is_known", so_far):
            trees = oracle.trees(rows, left_out=oracle.services(judged, 5))
            found = con.execute(
                f"select count(*), count(subscriber_id) + 1 from internal.forests where {version} and day = ?"
                " group by rpi_id order by rpi_id",
                [day],
            ).fetchall()
            assert found == [(len(t), len(oracle.flow(t))) for t in trees if oracle.day_of(t[0]) == day]
