"""How often the area test rejects the likelihood and best models, on simulated callers of 1,500 gaps."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bench.harness import Result
from calltide.udf.models.hidden_study import best_area_test, likelihood_area_test
from tests.hmm import oracle

N_CALLERS = 1000
TRUE_MODELS = [
    ("likelihood, two exponential states", likelihood_area_test, oracle.TWO_STATES),
    ("best, two exponential states", best_area_test, oracle.TWO_STATES),
    ("best, three log-normal states", best_area_test, oracle.THREE_STATES),
    ("best, five log-normal states", best_area_test, oracle.REDIALLER),
]
SAMPLING = {"early stop": {"replicas": 1000}, "199 replicas": {"replicas": 199, "stop_early": False}}


def run() -> Iterator[Result]:
    for tick in (1.0, 60.0):
        callers = oracle.sample(oracle.weibull_caller, N_CALLERS, tick=tick)
        power = np.mean(oracle.p_values(likelihood_area_test, callers) <= 0.01)
        work = f"likelihood, Weibull callers, tick {tick:g} s: rejected at 1%"
        yield Result(work, f"{power:.1%}", "over 90%", power > 0.9)
    for sampling, (name, test, states), tick in product(SAMPLING, TRUE_MODELS, (1.0, 60.0)):
        callers = oracle.sample(oracle.caller_of(states), N_CALLERS, tick=tick)
        p_values = oracle.p_values(test, callers, **SAMPLING[sampling])
        loose, strict = np.mean(p_values <= 0.05), np.mean(p_values <= 0.01)
        yield Result(
            f"{name}, tick {tick:g} s, {sampling}: rejected at 5% / 1%",
            f"{loose:.1%} / {strict:.1%}",
            "3-7% / at most 2%",
            0.03 <= loose <= 0.07 and strict <= 0.02,
        )
