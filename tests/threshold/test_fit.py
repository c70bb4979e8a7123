import numpy as np
import pytest

from calltide.udf.threshold.fit import fit_threshold, simulate_threshold
from calltide.udf.threshold.study import residuals_by_q
from tests.threshold import oracle


@pytest.mark.parametrize("caller", [oracle.two_state_caller, oracle.poisson_caller, oracle.weibull_caller])
@pytest.mark.parametrize("tick", [0.001, 1.0, 60.0])
@pytest.mark.parametrize("n_gaps", [33, 200, 1500])
def test_fit_and_curve_equal_the_plain_procedure(caller, tick, n_gaps):
    rng = np.random.default_rng(n_gaps)
    for _ in range(4):
        days = oracle.days_of(rng, n_gaps)
        gaps = caller(rng, days, tick)
        plain, fit, curve = oracle.plain_fit(gaps, days), fit_threshold(gaps, days), residuals_by_q(gaps)
        kept = np.isfinite(plain.residuals)
        assert fit.q_opt == plain.q_opt
        assert fit.is_q_at_edge == (plain.q_opt in (0.2, 4))
        assert fit[:7] == pytest.approx(plain[:7], rel=1e-4)
        assert curve.q.tolist() == oracle.QS[kept].tolist()
        assert curve.residual == pytest.approx(plain.residuals[kept], rel=1e-3)


AWKWARD = {
    "many zeros": lambda rng: rng.exponential(900, 600).round() * (rng.random(600) < 0.2),
    "two huge": lambda rng: np.append(rng.exponential(50, 500).round(), [1e9, 3e9]),
    "far apart": lambda rng: np.where(rng.random(400) < 0.5, 3, 4e4) * rng.exponential(size=400),
    "few values": lambda rng: rng.choice([0.0, 60, 120, 600], 400),
    "on a threshold": lambda rng: rng.permutation([10.0, 20, 50, 100, 320] * 40),
    "tiny unit": lambda rng: rng.weibull(0.6, 400) * 1e-9,
    "long": lambda rng: rng.weibull(0.7, 40_000) * 500,
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_gaps_equal_the_plain_procedure(name):
    gaps = AWKWARD[name](np.random.default_rng(1))
    assert fit_threshold(gaps)[:7] == pytest.approx(oracle.plain_fit(gaps, [len(gaps)])[:7], rel=1e-4)


@pytest.mark.parametrize(
    ("gaps", "day_sizes", "reason"),
    [
        ([], None, "fewer than 4"),
        ([1, 2, 90], None, "fewer than 4"),
        ([60] * 300, None, "all gaps are equal"),
        ([0] * 300, None, "all gaps are equal"),
        ([*range(300), 1e11], None, "2 gaps on each side"),
        ([0, 0, 0, 60] * 50, None, "positive, finite rate"),
        (range(1000, 1300), None, "positive, finite rate"),
        ([1, 2, 3, 700, 900], [1] * 5, "within a day"),
    ],
)
def test_gaps_without_a_fit_get_a_reason(gaps, day_sizes, reason):
    assert reason in fit_threshold(np.array(gaps), day_sizes).reason


@pytest.mark.parametrize(
    ("gaps", "day_sizes"),
    [([1, -1], None), ([1, np.nan], None), ([np.inf], None), ([1, 2], [3]), ([1], [2, -1])],
)
def test_bad_input_is_refused(gaps, day_sizes):
    with pytest.raises(ValueError, match="must be"):
        fit_threshold(gaps, day_sizes)


def test_simulation_follows_the_chain():
    gaps = simulate_threshold(0.1, 1e-6, 0.3, 0.2, 400_000, t_p=2.0, seed=3)
    high = gaps < 300
    assert set(gaps % 2) == {0}
    assert np.bincount(gaps[high].astype(int) // 2)[:4] / high.sum() == pytest.approx(
        [0, 0.2, 0.16, 0.128], abs=0.003
    )
    assert gaps[~high].mean() == pytest.approx(1e6, rel=0.01)
    assert high[1:][~high[:-1]].mean() == pytest.approx(0.3, abs=0.004)
    assert high[1:][high[:-1]].mean() == pytest.approx(0.8, abs=0.004)


def test_simulation_depends_on_its_seed_alone():
    first, again, other = (
        simulate_threshold(0.02, 0.001, 0.4, 0.4, seed=seed).tolist() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_chance_above_one_calls_at_every_step():
    assert set(simulate_threshold(5, 5, 0.5, 0.5, t_p=60)) == {60}


@pytest.mark.parametrize(
    "arguments", [(0, 1, 0.5, 0.5), (1, np.nan, 0.5, 0.5), (1, 1, 2, 0.5), (1, 1, 0, 0, -1)]
)
def test_simulation_refuses_bad_parameters(arguments):
    with pytest.raises(ValueError, match="must be"):
        simulate_threshold(*arguments)
