from collections import defaultdict
from datetime import timedelta

import numpy as np
import pytest

from calltide.udf.propagation.chance import tail_p_value
from calltide.udf.propagation.sample import DAY_SPACING, Log
from tests.propagation import oracle
from tests.propagation.oracle import MONDAY
from tests.propagation.traffic import as_sample, as_table, independent_callers, relay_test


def test_observed_values_equal_the_oracles_under_every_window(build):
    rows = oracle.random_log(5, 300, 40)
    con = build(rows, only=["window_sweep", "propagation_tests"], service_calls_per_day=7, day_start_hour=4)
    services = oracle.services(rows, 7)
    assert services
    for window_s in 30, 300, 1200, 7200:
        flows = [(tree, oracle.flow(tree)) for tree in oracle.trees(rows, window_s, services)]
        rpis = [
            (len(tree), len(flow), max(d for _, d in flow.values())) for tree, flow in flows if len(flow) >= 5
        ]
        n_calls, size, depth = np.transpose(rpis)
        found = dict(
            con.execute(
                "select statistic, observed from window_sweep where window_s = ?", [window_s]
            ).fetchall()
        )
        if window_s == 1200:
            assert found == dict(con.execute("select statistic, observed from propagation_tests").fetchall())
        assert 0 < found.pop("giant_share") <= 1
        assert found == pytest.approx(
            {
                "relays": oracle.relays(rows, window_s, services),
                "rpis": len(rpis),
                "rpi_calls": n_calls.sum(),
                "mean_size": size.mean(),
                "largest_size": size.max(),
                "mean_depth": depth.mean(),
                "deep_rpis": (depth >= 3).sum(),
            }
        )


def test_the_null_moves_whole_days_among_a_callers_own_days_of_one_kind():
    def diaries(calls):
        days = defaultdict(list)
        for caller, callee, start in zip(*calls[:3], strict=True):
            days[caller, int(start // DAY_SPACING)].append((callee, start % DAY_SPACING))
        return days

    def without_dates(days):
        return sorted((caller, day % 7 >= 5, calls) for (caller, day), calls in days.items())

    rng = np.random.default_rng(0)
    log = Log(as_sample(*independent_callers(rng, n_people=30)))
    shuffled = log.shuffled(rng)
    before, after = diaries(log.observed()), diaries(shuffled)
    assert np.all(np.diff(shuffled.start) >= 0)
    assert before != after
    assert before.keys() == after.keys()
    assert without_dates(before) == without_dates(after)


def test_independent_callers_give_a_ratio_of_one_and_p_values_that_hold_their_size():
    results = [relay_test(seed, n_people=100, n_days=21) for seed in range(200)]
    p_values = np.array([result.p_value for result in results])
    assert np.mean([result.observed / result.expected for result in results]) == pytest.approx(1, abs=0.02)
    assert np.mean(p_values <= 0.05) < 0.09
    assert 0.38 < np.mean(p_values <= 0.5) < 0.6


@pytest.mark.parametrize(
    ("n_people", "n_days", "sample_calls"), [(1000, 14, None), (1000, 14, 20_000), (12_000, 5, 20_000)]
)
@pytest.mark.parametrize("relayed_share", [0, 0.03])
def test_relays_are_found_in_a_whole_log_in_some_days_and_in_some_hours(
    build, relayed_share, n_people, n_days, sample_calls
):
    log = as_table(*independent_callers(np.random.default_rng(1), n_people, n_days, relayed_share))
    con = build(log, only=["propagation_tests"], null_sample_calls=sample_calls, day_start_hour=4)
    query = "select ratio, p_value, n_calls from propagation_tests where statistic = 'relays'"
    ratio, p_value, n_calls = con.execute(query).fetchone()
    assert 0.7 < n_calls / sample_calls < 1.01 if sample_calls else n_calls > 0.99 * len(log)
    if relayed_share:
        assert p_value < 0.001
    else:
        assert p_value > 0.01
        assert 0.95 < ratio < 1.05


def test_the_tail_errs_upwards_on_clustered_counts_and_leaves_small_ones_alone():
    rng = np.random.default_rng(0)
    p_values = [tail_p_value(row[0], row[1:]) for row in rng.negative_binomial(30, 0.25, (10_000, 100))]
    assert np.mean(np.array(p_values) <= 0.002) < 0.002
    assert tail_p_value(9, rng.poisson(0.1, 99)) == tail_p_value(60, np.full(99, 50)) == 1


def test_a_weekday_and_a_weekend_day_cannot_be_shuffled(build):
    rows = [
        (a, b, MONDAY + timedelta(days=day, minutes=i), 5)
        for day in (0, 5)
        for i, (a, b) in enumerate(["ab", "bc"])
    ]
    con = build(rows, only=["propagation_findings"], day_start_hour=4)
    query = "select observed, expected, p_value from propagation_tests where statistic = 'relays'"
    assert con.execute(query).fetchone() == (2, None, None)
    assert con.execute("select verdict from propagation_verdict").fetchone() == ("too_few",)
