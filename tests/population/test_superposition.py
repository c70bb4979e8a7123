import numpy as np
import pytest
from scipy import stats

from calltide.udf.population.runs import count_runs
from calltide.udf.population.tails import fit_count_tail
from tests.population.callers import poisson_population, reinforced_population


@pytest.fixture(scope="module")
def memoryless(build):
    return build(poisson_population(np.random.default_rng(0), 600, 20), only=["superposition"])


def test_each_memoryless_caller_has_geometric_runs(memoryless):
    people = memoryless.execute("select runs from internal.caller_runs").fetchall()
    p_values = []
    for (runs,) in people:
        chosen = (np.array(runs["threshold"]) == 4) & runs["is_high"]
        lengths = np.repeat(np.array(runs["length"])[chosen], np.array(runs["n_runs"])[chosen])
        go_on = 1 - 1 / lengths.mean()
        expected = len(lengths) * np.array([1 - go_on, go_on * (1 - go_on), go_on**2])
        p_values.append(
            stats.chisquare(np.bincount(np.minimum(lengths, 3), minlength=4)[1:], expected, 1).pvalue
        )
    assert len(people) == 600 and np.mean(np.array(p_values) < 0.01) <= 0.025


def test_their_pooled_runs_have_a_heavy_tail(memoryless):
    sql = "select length, n_runs from run_lengths where run = 'e_h' and threshold = 1000"
    lengths, counts = np.array(memoryless.execute(sql).fetchall()).T
    geometric = counts.sum() * (1 - 1 / np.average(lengths, weights=counts)) ** 9
    assert counts[lengths >= 10].sum() > 10 * geometric
    assert fit_count_tail(lengths, counts).power_law_z > 2


def test_superposition_explains_that_tail(memoryless):
    rows = memoryless.execute("select threshold, ratio, memory_z, explained_by from superposition")
    found = {threshold: rest for threshold, *rest in rows.fetchall()}
    for threshold in 100, 300, 600, 1000, 0.5, 1:
        assert found[threshold][0] == pytest.approx(1, abs=0.1)
    for _, memory_z, explanation in found.values():
        assert abs(memory_z) < 2.33 and explanation != "memory"


def test_superposition_does_not_explain_real_memory(build):
    con = build(reinforced_population(np.random.default_rng(0), 100, 30), only=["superposition"])
    assert (
        con.execute("select explained_by from superposition where scale = 'fixed'").fetchall()
        == [("memory",)] * 4
    )


@pytest.mark.parametrize("day_size", [4, 40])
def test_the_expected_counts_are_the_mean_of_simulations(day_size):
    rng = np.random.default_rng(0)
    simulated, memoryless, reshuffled = np.zeros((3, 42))
    for _ in range(3000):
        is_high = (
            np.cumsum(rng.random(200) < 0.3) % 2
        )  # A Markov chain that keeps its state with probability 0.7.
        runs = count_runs(2.0 - 2 * is_high, np.full(200 // day_size, day_size), 0, np.ones(1))
        np.add.at(simulated, runs.length, runs.n_runs * runs.is_high)
        np.add.at(memoryless, runs.length, runs.n_memoryless)
        np.add.at(reshuffled, runs.length, runs.n_reshuffled)
    noise = 3.5 * np.sqrt(simulated + 1)
    assert np.all(np.abs(reshuffled - simulated) <= noise)
    assert np.all(np.abs(memoryless - simulated) <= noise + 0.02 * simulated)  # p is estimated from 30 runs.
