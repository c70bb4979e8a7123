"""The two-state model by maximum likelihood: gaps are t_p plus an exponential, at a hidden state's rate."""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.hmm.emissions import LOCATION, MOVES, SHAPE
from calltide.udf.hmm.model import Fitted, Record, State, infer, model_of, recorded
from calltide.udf.hmm.trellis import in_call_order
from calltide.udf.hmm.two_states import BURST, NORMAL, maximise
from calltide.udf.types import Floats, Ints

Z_95 = 1.959964
REPLICA_TOLERANCE = 0.1


class LikelihoodFit(NamedTuple):
    """Rates are per second, and intervals are 95%. `reason` says why there is no fit."""

    lambda_b: float = math.nan
    lambda_b_se: float = math.nan
    lambda_b_low: float = math.nan
    lambda_b_high: float = math.nan
    lambda_n: float = math.nan
    lambda_n_se: float = math.nan
    lambda_n_low: float = math.nan
    lambda_n_high: float = math.nan
    p_nb: float = math.nan
    p_nb_se: float = math.nan
    p_nb_low: float = math.nan
    p_nb_high: float = math.nan
    p_bn: float = math.nan
    p_bn_se: float = math.nan
    p_bn_low: float = math.nan
    p_bn_high: float = math.nan
    t_p: float = math.nan
    log_likelihood: float = math.nan
    reason: str | None = None


def fit_two_states(record: Record) -> tuple[Fitted, LikelihoodFit]:
    """The model, and its parameters with intervals that are symmetric in ln rate and in log-odds."""
    model, log_likelihood, errors = maximise(record.ticks, record.day_sizes)
    (burst, normal, _), deviations, tick_s, numbers = model.tolist(), errors.tolist(), record.tick_s, []
    for state, deviation in zip((burst, normal), deviations, strict=False):
        rate, factor = math.exp(-state[LOCATION]) / tick_s, math.exp(Z_95 * deviation)
        numbers += [rate, rate * deviation, rate / factor, rate * factor]
    for log_p, deviation in zip((normal[MOVES + BURST], burst[MOVES + NORMAL]), deviations[2:], strict=False):
        p, factor = math.exp(log_p), math.exp(Z_95 * deviation)
        numbers += [
            p,
            min(p * (1 - p) * deviation, 0.5),
            p / (p + (1 - p) * factor),
            p / (p + (1 - p) / factor),
        ]
    fit = LikelihoodFit._make([*numbers, burst[SHAPE] * tick_s, log_likelihood, None])
    return Fitted(model, log_likelihood, 0.0, REPLICA_TOLERANCE), fit


def likeliest_two_states(record: Record) -> Fitted:
    return fit_two_states(record)[0]


def fit_likelihood(gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None) -> LikelihoodFit:
    """Fit gaps in seconds, in call order. By default they are one day's, and their divisor is the tick."""
    record = recorded(gaps, day_sizes, tick_s)
    reason = record.why_no_fit()
    return LikelihoodFit(reason=reason) if reason else fit_two_states(record)[1]


def two_state_model(
    mean_b: float, mean_n: float, p_nb: float, p_bn: float, t_p: float, tick_s: float
) -> Floats:
    """The model with these mean waits above `t_p`, in which a day's first call is in the normal state."""
    laws = (mean_b, p_nb, (1 - p_bn, p_bn)), (mean_n, 1 - p_nb, (p_nb, 1 - p_nb))
    states = [
        State("exponential", math.nan, t_p + mean, math.nan, None, t_p, first, np.array(moves))
        for mean, first, moves in laws
    ]
    return model_of(states, tick_s)


class BurstChances(NamedTuple):
    """An entry per call. A day has one more call than it has gaps."""

    p_burst: Floats
    p_burst_gap: Floats


def burst_chances(
    gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None
) -> BurstChances | None:
    """The probabilities that a call has a burst gap on either side, and that the one before it is one."""
    record = recorded(gaps, day_sizes, tick_s)
    if record.why_no_fit():
        return None
    model, n = likeliest_two_states(record).model, len(gaps)
    tables = infer(model, record.ticks, record.day_sizes, 0.0)
    filtered, ratio = in_call_order(tables.filtered[1:], n)[NORMAL], in_call_order(tables.ratio, n)[NORMAL]
    normal = in_call_order(tables.smoothed[1:], n)[NORMAL]
    ends = np.cumsum([n] if day_sizes is None else day_sizes)
    quiet = filtered * math.exp(model[NORMAL, MOVES + NORMAL]) * np.roll(ratio, -1)  # This gap and the next.
    quiet[ends[ends > 0] - 1] = normal[ends[ends > 0] - 1]
    starts = np.concatenate(([0], ends[:-1]))
    openers = np.where(starts < ends, normal[np.minimum(starts, n - 1)], 1.0)
    chances = 1 - np.stack((np.insert(quiet, starts, openers), np.insert(normal, starts, 1.0)))
    return BurstChances(*chances.clip(0, 1).astype(np.float64).round(3))
