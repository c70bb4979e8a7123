"""The simulator's frauds are found, and make no leader."""

import pytest

import calltide
from calltide.udf.traffic.fraud import FRAUDS, STRENGTHS


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("frauds") / "log.parquet"
    return calltide.simulate(path, days=36, calls_per_day=2, unusual_share=0.015, cells=0, truth=True)


@pytest.fixture(scope="module")
def con(build, log):
    return build(log, only=["alerts", "leaders"])


def fetch(con, sql):
    return con.execute(sql).fetchall()


def test_each_kind_is_planted_at_each_strength_and_found_on_its_first_day(con, log):
    planted = fetch(con, f"from '{log.with_suffix('.truth') / 'frauds.csv'}'")
    assert {(kind, n) for _, kind, _, _, n in planted} == {(kind, n) for kind in FRAUDS for n in STRENGTHS}
    raised = set(fetch(con, "select number, first_day from alerts"))
    assert len(raised & {(number, day) for number, _, day, *_ in planted}) >= 0.95 * len(planted)
    assert {number for number, _ in raised} <= {number for number, *_ in planted}


def test_alerted_days_make_no_leader(con):
    led = """
        select number, count(*) filter (kind is null), count(kind), any_value(n_rpis)
        from rpis
        join (select subscriber_id as leader_id, number from subscribers) using (leader_id)
        left join alert_days using (number, day)
        left join leaders using (number)
        group by number
    """
    rows = fetch(con, led)
    assert sum(n_alerted > 0 for _, _, n_alerted, _ in rows) > 5
    assert all((n_counted or 0) == n_ordinary for _, n_ordinary, _, n_counted in rows)
