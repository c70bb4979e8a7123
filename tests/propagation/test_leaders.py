from collections import Counter
from datetime import timedelta

import numpy as np
import pytest

from calltide.udf.propagation.stability import measure_stability
from tests.propagation.oracle import MONDAY
from tests.propagation.truth import score


def star(leader, day, hour=6):
    return [
        (leader, f"{leader}-{i}", MONDAY + timedelta(days=day, hours=hour, minutes=i), 5) for i in range(4)
    ]


def test_stability_equals_a_count_with_sets():
    rng = np.random.default_rng(0)
    day, leader = np.int32(rng.integers(25, size=300)), np.int32(rng.zipf(1.3, 300) % 500)
    shares, hits, predicted, n_testing = [], Counter(), Counter(), 0
    for first in range(25 - 16):
        training = Counter(leader[(first <= day) & (day < first + 3)])
        testing = Counter(leader[(first + 3 <= day) & (day < first + 17)])
        both = training.keys() & testing.keys()
        shares.append(
            [
                len(both) / len(testing),
                len(both) / len(training),
                sum(map(testing.get, both)) / testing.total(),
            ]
        )
        n_testing += len(testing)
        for person, n in training.items():
            predicted.update(range(1, n + 1))
            hits.update(range(1, n + 1) if person in both else [])

    result = measure_stability(day, leader, 25, 0)
    assert [row.observed for row in result.shares] == pytest.approx(np.mean(shares, axis=0))
    assert [row.observed_sd for row in result.shares] == pytest.approx(np.std(shares, axis=0))
    assert [row[1:] for row in result.predictions if row.log == "observed"] == [
        (k, predicted[k], hits[k] / predicted[k], hits[k] / n_testing) for k in sorted(predicted)
    ]
    assert result.shares[2].observed > result.shares[2].baseline
    assert result.shares[2].p_value < 0.01
    assert measure_stability(day[::-1], leader[::-1], 25, 0) == result


def test_leaders_drawn_at_random_match_the_baseline():
    day, leader = np.int32(np.random.default_rng(0).integers([[40], [2000]], size=(2, 8000)))
    for row in measure_stability(day, leader, 40, 0).shares:
        assert row.observed == pytest.approx(row.baseline, abs=0.03)


@pytest.mark.parametrize(("n_days", "n_windows"), [(16, 0), (17, 1), (20, 4)])
def test_stability_needs_seventeen_days(build, n_days, n_windows):
    con = build(
        [call for day in range(n_days) for call in star("a", day)],
        only=["leader_stability"],
        day_start_hour=4,
    )
    expected = (
        (n_windows, 1, None) if n_windows else (0, None, "It takes 17 days of calls, and this log has 16.")
    )
    assert (
        con.execute("select n_windows, observed, reason from leader_stability").fetchall() == [expected] * 3
    )


def test_leaders_are_ranked_and_told_from_hubs(build):
    slow_hub = [("hub", f"h{i}", MONDAY + timedelta(hours=i), 5) for i in range(20)]
    rows = star("twice", 0) + star("twice", 0, hour=9) + star("once", 1) + slow_hub
    con = build(rows, only=["leaders_and_hubs"], day_start_hour=4)
    assert con.execute(
        "select rank, number, n_rpis, n_days, n_reached, degree, is_hub from leaders"
    ).fetchall() == [
        (1, "twice", 2, 1, 8, 4, False),
        (2, "once", 1, 1, 4, 4, False),
    ]
    assert con.execute("from leaders_and_hubs").fetchall() == [
        (True, False, 2, 4, 3),
        (False, True, 1, 20, 0),
        (False, False, 28, 1, 0),
    ]


def test_planted_rpis_and_leaders_are_found_amid_ordinary_traffic(tmp_path):
    result = score(tmp_path, subscribers=4000, days=40)
    assert result.n_rpis > 500 and result.n_leaders >= 10
    assert result.found >= 0.95
    assert result.precision >= 0.9
