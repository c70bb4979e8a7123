import itertools

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from calltide.udf.threshold.fit import fit_threshold
from calltide.udf.threshold.study import threshold_ks_tests
from tests.threshold import oracle


def plain_distance(values, first, last):
    """The KS distance from the most likely geometric law on first..last."""
    support = np.arange(first, last + 1)

    def law(log_rate):
        weights = np.exp(-np.exp(log_rate) * (support - first))
        return weights / weights.sum()

    best = minimize_scalar(
        lambda x: abs(law(x) @ support - np.mean(values)), bounds=(-14, 3), options={"xatol": 1e-9}
    )
    return np.abs(
        np.searchsorted(np.sort(values), support, "right") / len(values) - np.cumsum(law(best.x))
    ).max()


@pytest.mark.parametrize("caller", [oracle.two_state_caller, oracle.weibull_caller])
@pytest.mark.parametrize("tick", [1.0, 60.0])
def test_distances_equal_the_plain_ones(caller, tick):
    rng = np.random.default_rng(0)
    days = oracle.days_of(rng, 700)
    gaps = caller(rng, days, tick)
    threshold = fit_threshold(gaps, days).threshold_s
    runs = {True: [], False: []}
    for day in np.split(gaps, np.cumsum(days)[:-1]):
        for is_high, run in itertools.groupby([False, *(day <= threshold)]):
            runs[is_high].append(len(list(run)))
    cut = int(threshold // tick)
    samples = [
        (runs[True], 1, 1000),
        (runs[False], 1, 1000),
        (gaps[(gaps > 0) & (gaps <= threshold)] / tick, 1, cut),
        (gaps[gaps > threshold] / tick, cut + 1, 200_000 / tick),
    ]
    tests = threshold_ks_tests(gaps, days, tick)
    assert [test.n_values for test in tests] == [len(values) for values, _, _ in samples]
    assert [test.distance for test in tests] == pytest.approx([plain_distance(*s) for s in samples], abs=1e-4)


@pytest.mark.parametrize(
    ("caller", "tick"),
    [(oracle.poisson_caller, 1.0), (oracle.poisson_caller, 60.0), (oracle.spliced_caller, 1.0)],
)
def test_all_four_hold_their_size(caller, tick):
    rng = np.random.default_rng(1)
    p_values = []
    for seed in range(600):
        days = oracle.days_of(rng, 500)
        tests = threshold_ks_tests(caller(rng, days, tick), days, tick, seed=seed)
        p_values.append([test.p_value for test in tests])
    assert (np.array(p_values) <= 0.05).mean(axis=0) == pytest.approx([0.05] * 4, abs=0.03)
    assert (np.array(p_values) <= 0.01).mean(axis=0).max() <= 0.025


def test_each_is_rejected_when_false():
    rng = np.random.default_rng(2)
    gaps = np.sort(oracle.weibull_caller(rng, [1500])).reshape(-1, 5)  # Runs come in multiples of five.
    assert max(test.p_value for test in threshold_ks_tests(rng.permutation(gaps).ravel())) <= 0.01


def test_h3_needs_a_clock_finer_than_the_threshold():
    gaps = oracle.on_clock(np.random.default_rng(3).exponential(30, 500), 60.0)
    assert "under 3 ticks" in threshold_ks_tests(gaps)[2].reason
