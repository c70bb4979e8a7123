"""How often the area test rejects the likelihood and best models, on simulated callers."""

from collections.abc import Iterator
from itertools import cycle, islice, product

import numpy as np

import calltide
from bench.harness import SHARED_DATA, WORK, Result
from calltide.udf.hmm.best import fit_best
from calltide.udf.hmm.study import best_area_test, likelihood_area_test
from tests.hmm import oracle

N_CALLERS = 1000
TRUE_MODELS = [
    ("likelihood, two exponential states", likelihood_area_test, oracle.TWO_STATES),
    ("best, two exponential states", best_area_test, oracle.TWO_STATES),
    ("best, three log-normal states", best_area_test, oracle.THREE_STATES),
    ("best, five log-normal states", best_area_test, oracle.REDIALLER),
]
SAMPLING = {"early stop": {"replicas": 1000}, "199 replicas": {"replicas": 199, "stop_early": False}}


def size(work: str, p_values: np.ndarray) -> Result:
    loose, strict = np.mean(p_values <= 0.05), np.mean(p_values <= 0.01)
    is_met = 0.03 <= loose <= 0.07 and strict <= 0.02
    return Result(f"{work}: rejected at 5% / 1%", f"{loose:.1%} / {strict:.1%}", "3-7% / at most 2%", is_met)


def like_real_people() -> Iterator[Result]:
    """The true models are those that `best` gives real people, taken in turn, each on that person's days."""
    path = calltide.build(SHARED_DATA / "friends_family", WORK / "public.duckdb", only="gap_lists").path
    with calltide.connect(path) as con:
        rows = con.execute("select gaps, day_sizes from internal.gap_lists order by number").fetchall()
    people = [(fit_best(np.array(gaps), np.array(days)).states, np.array(days)) for gaps, days in rows]
    for sampling, tick in product(SAMPLING, (1.0, 60.0)):
        rng, truths = np.random.default_rng(0), islice(cycle(people), N_CALLERS)
        callers = ((oracle.simulate(rng, states, days, tick)[0], days, tick) for states, days in truths)
        p_values = oracle.p_values(best_area_test, callers, **SAMPLING[sampling])
        yield size(f"best, real people's models, tick {tick:g} s, {sampling}", p_values)


def run() -> Iterator[Result]:
    for tick in (1.0, 60.0):
        callers = oracle.sample(oracle.weibull_caller, N_CALLERS, tick=tick)
        power = np.mean(oracle.p_values(likelihood_area_test, callers) <= 0.01)
        work = f"likelihood, Weibull callers, tick {tick:g} s: rejected at 1%"
        yield Result(work, f"{power:.1%}", "over 90%", power > 0.9)
    for sampling, (name, test, states), tick in product(SAMPLING, TRUE_MODELS, (1.0, 60.0)):
        callers = oracle.sample(oracle.caller_of(states), N_CALLERS, tick=tick)
        yield size(
            f"{name}, tick {tick:g} s, {sampling}", oracle.p_values(test, callers, **SAMPLING[sampling])
        )
    if (SHARED_DATA / "friends_family").exists():
        yield from like_real_people()
