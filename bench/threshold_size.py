"""The threshold model's bias, and how often its area test and H1-H4 reject, on simulated callers."""

from collections.abc import Callable, Iterator

import numpy as np

from bench.harness import Result
from calltide.udf.threshold.fit import fit_threshold
from calltide.udf.threshold.study import threshold_area_test, threshold_ks_tests
from tests.threshold import oracle

N_CALLERS = 1000
OWN_MODEL = [  # Mean burst gap and mean normal gap in seconds, p_nb, p_bn.
    (60, 1500, 0.3, 0.5),
    (100, 2000, 0.3, 0.3),
    (200, 2000, 0.4, 0.4),
    (50, 3300, 0.4, 0.4),
    (300, 1500, 0.4, 0.5),
    (30, 3000, 0.2, 0.6),
]
SPLICED = [(150, 2500, 500), (300, 3000, 1000)]  # The same two gaps, and the threshold at which H1-H4 hold.


def spliced(*parameters: float) -> Callable:
    return lambda rng, days, tick: oracle.spliced_caller(rng, days, tick, *parameters)


def own_model(burst_s: float, normal_s: float, p_nb: float, p_bn: float) -> Callable:
    return lambda rng, days, tick: oracle.plain_simulation(
        rng, 1 / burst_s, 1 / normal_s, p_nb, p_bn, tick, days
    )


def rejections(name: str, caller: Callable, tick: float = 1.0, stop_early: bool = True) -> Result:
    rng, p_values = np.random.default_rng(0), []
    for seed in range(N_CALLERS):
        days = oracle.days_of(rng, 1500)
        arguments = caller(rng, days, tick), days, tick, 1000, 0.01, stop_early, seed
        p_values.append(
            [test.p_value for test in (threshold_area_test(*arguments), *threshold_ks_tests(*arguments))]
        )
    tests = zip(("area", "H1", "H2", "H3", "H4"), np.transpose(p_values), strict=True)
    figure = ", ".join(
        f"{test} {100 * np.mean(p <= 0.05):.1f} / {100 * np.mean(p <= 0.01):.1f}" for test, p in tests
    )
    return Result(f"{name}, tick {tick:g} s: % rejected at 5% / 1%", figure)


def bias(burst_s: float, normal_s: float, p_nb: float, p_bn: float) -> Result:
    rng, caller = np.random.default_rng(0), own_model(burst_s, normal_s, p_nb, p_bn)
    all_days = [oracle.days_of(rng, 1500) for _ in range(N_CALLERS)]
    fits = [fit_threshold(caller(rng, days, 1.0), days) for days in all_days]
    errors = np.nanmedian([fit[:4] for fit in fits], axis=0) / [1 / burst_s, 1 / normal_s, p_nb, p_bn] - 1
    figure = ", ".join(f"{name} {error:+.0%}" for name, error in zip(fits[0]._fields, errors, strict=False))
    return Result(f"Two states {burst_s, normal_s, p_nb, p_bn}: median bias", figure)


def run() -> Iterator[Result]:
    for tick in 1.0, 60.0:
        yield rejections("Poisson", oracle.poisson_caller, tick)
    for parameters in SPLICED:
        yield rejections(f"Spliced {parameters}", spliced(*parameters))
    for parameters in OWN_MODEL:
        yield bias(*parameters)
        yield rejections(f"Two states {parameters}", own_model(*parameters))
    yield rejections(f"Two states {OWN_MODEL[2]}", own_model(*OWN_MODEL[2]), tick=60.0)
    yield rejections("Weibull", oracle.weibull_caller)
    yield rejections("Poisson, no early stop", oracle.poisson_caller, stop_early=False)
    yield rejections(f"Two states {OWN_MODEL[0]}, no early stop", own_model(*OWN_MODEL[0]), stop_early=False)
