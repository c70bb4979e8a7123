"""One person's `context` model: their departures from the shared factors, its held-out gain and its tests."""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.context.backfit import Model, backfit, blank_model, gap_chances, rates_of, scale
from calltide.udf.context.cells import cells_of
from calltide.udf.context.factors import FACTORS, N_SHARED, Calls
from calltide.udf.context.held_out import gain, split
from calltide.udf.context.shared import SharedTerms
from calltide.udf.context.testing import OWN, Tests, run_tests
from calltide.udf.gaps.area import Sampler
from calltide.udf.seeds import seed_for
from calltide.udf.types import Float32s, Ints

SHARED = np.arange(N_SHARED)
SWEEPS = 2


class ContextFit(NamedTuple):
    """`reason` says why there is no fit. Only those with `min_gaps` gaps have `tests`."""

    n_gaps: int
    reason: str | None = None
    gain: float = math.nan
    lag_ratios: Float32s | None = None
    hour_ratios: Float32s | None = None
    tests: Tests | None = None


def fit_context(
    calls: Calls,
    tick_s: float,
    shared: SharedTerms | None,
    min_gaps: int,
    replicas: int,
    alpha: float,
    stop_early: bool,
    seed: int,
    number: str,
) -> ContextFit:
    """Fit the person's own factors to their first 70% of gaps and score the rest, then fit them to all."""
    calls, n_gaps, n = calls.in_order(), int(np.sum(calls.gap_s >= 0)), len(calls.gap_s)
    parted = split(calls, tick_s)
    if isinstance(parted, str) or shared is None:
        return ContextFit(
            n_gaps, parted if isinstance(parted, str) else "nobody in the sample could be fitted"
        )
    cells, every_call = cells_of(calls, np.full(n, tick_s), np.zeros(n, np.int64)), np.arange(n)
    model = Model(blank_model(1).ratios, np.array(shared.strengths))
    model.ratios[: len(shared.ratios)] = shared.ratios
    shared_rates = rates_of(cells, every_call, SHARED, model)

    def refit(n_calls: int, wanted: Ints) -> Float32s:
        model.ratios[len(shared.ratios) :] = 1
        backfit(cells, shared_rates, every_call[:n_calls], OWN, model, SWEEPS, False)
        rates = shared_rates.copy()
        scale(cells, wanted, OWN, model.ratios, rates)
        return rates

    held_out_gain = gain(
        gap_chances(cells, refit(parted.n_training, parted.held_out), parted.held_out)[1], parted.baseline
    )
    rates, sampler = (
        refit(n, every_call),
        Sampler(replicas, alpha, stop_early, seed_for(seed, "context", number)),
    )
    own = {FACTORS[f].name: model.ratios[cells.bounds[f] : cells.bounds[f + 1]] for f in OWN}
    lags, hours = (
        ratios.round(2).astype(np.float32) for ratios in (own["own_level"] * own["own_lag"], own["own_hour"])
    )
    tests = run_tests(cells, calls, rates, sampler) if n_gaps >= min_gaps else None
    return ContextFit(n_gaps, None, held_out_gain, lags, hours, tests)
