import math

import numpy as np
import pytest
from scipy import optimize, stats

import calltide
from calltide.udf.population.classes import classify_gaps
from calltide.udf.population.power_law import fit_power_law
from calltide.udf.population.runs import count_runs
from calltide.udf.population.tails import fit_count_tail, fit_tail
from calltide.udf.population.weibull import fit_weibull_tail, search_weibull
from tests.population import oracle
from tests.population.callers import LAWS, on_clock

AWKWARD = {
    "none": [],
    "constant": [60] * 500,
    "all zero": [0] * 500,
    "two values": [60, 120] * 250,
    "many zeros": [0] * 2000 + list(range(1, 100)),
    "one huge": [*range(1, 500), 1e300],
    "constant but one": [60] * 500 + [80000],
    "barely different": 60 + 1e-13 * np.arange(500),
    "not numbers": [math.nan, math.inf, -1, *range(1, 100)],
    "a million": np.floor(600 * np.random.default_rng(0).weibull(0.6, 10**6)),
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("tick", [1e-6, 60])
def test_the_cutoff_search_is_exhaustive(law, tick):
    for seed in range(4):
        values = on_clock(LAWS[law](np.random.default_rng(seed), 30 + 200 * seed), tick)
        fit = fit_power_law(values)
        assert (fit.distance, fit.cutoff, fit.exponent) == pytest.approx(
            oracle.power_law(values[values > 0], 10)
        )


@pytest.mark.parametrize("shape", [0.3, 0.6, 1, 4])
def test_the_weibull_fit_maximises_the_truncated_likelihood(shape):
    gaps = np.sort(900 * np.random.default_rng(0).weibull(shape, 1000))
    start, fitted_shape, rate, distance = search_weibull(np.log(gaps))
    tail = gaps[start:]
    law = stats.weibull_min(fitted_shape, scale=tail[0] * (fitted_shape / rate) ** (1 / fitted_shape))
    assert distance == pytest.approx(oracle.ks_distance(1 - law.sf(tail) / law.sf(tail[0])))

    def cost(logs):
        k, scale = np.exp(logs)
        return (
            stats.weibull_min.logsf(gaps[300], k, 0, scale)
            - stats.weibull_min.logpdf(gaps[300:], k, 0, scale).mean()
        )

    best = optimize.minimize(cost, np.log([shape, 900]), method="Nelder-Mead", options={"xatol": 1e-6})
    assert fit_weibull_tail(np.log(gaps[300:]), 0.5)[0] == pytest.approx(np.exp(best.x[0]), rel=1e-3)


@pytest.mark.parametrize(
    ("law", "tick", "expected"),
    [
        ("power law", 1, "power_law"),
        ("Weibull", 1, "weibull"),
        ("Weibull", 60, "weibull"),
        ("Poisson", 60, "weibull"),
        ("two rates", 1, "neither"),
    ],
)
def test_callers_of_a_known_law_get_its_class(law, tick, expected):
    rng = np.random.default_rng(0)
    classes = [classify_gaps(on_clock(LAWS[law](rng, 1500), tick), tick).caller_class for _ in range(200)]
    assert classes.count(expected) >= 190


def test_a_tail_is_found_above_a_body_of_another_shape():
    rng = np.random.default_rng(0)
    fit = fit_tail(np.concatenate([rng.uniform(0, 5, 20000), 5 * (1 + rng.pareto(3.7, 10000))]))
    assert fit.cutoff == pytest.approx(5, rel=0.2)
    assert fit.exponent == pytest.approx(4.7, abs=3 * fit.standard_error)
    assert fit.least_squares == pytest.approx(4.7, abs=0.5)
    assert fit.power_law_z > 2


def test_whole_number_exponents_are_unbiased_and_their_errors_honest():
    rng = np.random.default_rng(0)
    fits = [fit_count_tail(*np.unique(rng.zipf(3.6, 5000), return_counts=True)) for _ in range(40)]
    errors = np.array([(fit.exponent - 3.6) / fit.standard_error for fit in fits])
    assert abs(errors.mean()) < 0.5 and 0.7 < errors.std() < 1.3
    assert np.median([fit.least_squares for fit in fits]) == pytest.approx(3.6, abs=0.3)


def test_whole_numbers_may_come_uncounted_and_in_any_order():
    lengths = np.random.default_rng(0).zipf(3, 2000)
    assert fit_count_tail(lengths, np.ones(2000, int)) == fit_count_tail(
        *np.unique(lengths, return_counts=True)
    )


def test_light_tails_are_not_called_power_laws():
    rng = np.random.default_rng(0)
    for _ in range(10):
        assert fit_count_tail(*np.unique(rng.geometric(0.4, 50000), return_counts=True)).power_law_z < 2
        assert fit_tail(rng.exponential(1, 5000)).power_law_z < 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_gaps_give_a_result_or_a_reason(name):
    gaps = np.array(AWKWARD[name], float)
    for fit in classify_gaps(gaps), fit_power_law(gaps), fit_tail(gaps):
        assert (fit.exponent is None) == (fit.reason is not None)
        assert all(math.isfinite(value) for value in fit if isinstance(value, float))
    runs = count_runs([gaps <= 60], np.array([len(gaps)]), 0)
    assert runs.n_runs @ runs.length == len(gaps) + 1
    assert np.isfinite(runs.n_memoryless).all()


def test_the_fits_can_be_called_from_sql():
    sql = """
        select fit_power_law(gaps).exponent, classify_gaps(gaps).caller_class, fit_tail(gaps).cutoff
        from (select list(10 / (1 - (range + 0.5) / 1000)) as gaps from range(1000))
    """
    ((exponent, caller_class, cutoff),) = calltide.connect().execute(sql).fetchall()
    assert exponent == pytest.approx(2, abs=0.01) and caller_class == "power_law" and cutoff < 20


def test_lists_that_do_not_match_are_refused():
    with pytest.raises(ValueError, match="day_sizes"):
        count_runs([np.ones(3, bool)], np.array([5]), 0)
    with pytest.raises(ValueError, match="one count"):
        fit_count_tail(np.arange(1, 5), np.arange(1, 3))
