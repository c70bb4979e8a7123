"""The two-state model by maximum likelihood: gaps are t_p plus an exponential, at a hidden state's rate."""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.models.climbing import climb_from
from calltide.udf.models.hidden import Fitted, Record, State, infer, model_of, recorded
from calltide.udf.models.lanes import kernel
from calltide.udf.models.laws import LOCATION, MOVES, SHAPE
from calltide.udf.models.sheet import in_call_order
from calltide.udf.types import Floats, Ints

BURST, NORMAL, DAY_START = 0, 1, 2
Z_95 = 1.959964
ROUGH, CLOSE, REPLICA_TOLERANCE = 3.0, 1e-3, 0.1

# Where climbs start, with the states' means as multiples of the mean gap: two extremes, then between.
START_MEANS = np.log([(0.003, 1.2), (0.7, 1.2), (0.1, 2.5), (0.03, 1.2)])
STARTS = np.zeros((4, 3, MOVES + 2))
STARTS[:, :, MOVES:] = math.log(0.5)
STARTS[2:, :DAY_START, MOVES:] = np.log([(0.8, 0.2), (0.2, 0.8)])

# The entries of a model that its free parameters move: ln of both means, the log-odds of p_nb, of p_bn
# and of a day's first gap being a burst gap, and t_p, which both states share.
FREE_ROWS = (BURST, NORMAL, NORMAL, BURST, DAY_START, BURST)
FREE_COLUMNS = (LOCATION, LOCATION, MOVES + BURST, MOVES + NORMAL, MOVES + BURST, SHAPE)
NUDGE = 0.01
NUDGES = np.zeros((7, 3, MOVES + 2))
NUDGES[range(1, 7), FREE_ROWS, FREE_COLUMNS] = NUDGES[6, NORMAL, SHAPE] = NUDGE
LEAST_INFORMATION = 0.01  # What the data cannot tell gets a standard error of 10, on its log scale.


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


def climb_two_states(record: Record) -> Fitted:
    """The best optimum, burst state first. If climbs from both extremes meet, there is no other to find."""
    ticks, day_sizes, _ = record
    least, models = ticks.min(), STARTS.copy()
    models[:, :DAY_START, LOCATION] = START_MEANS + math.log(ticks.sum() / len(ticks) - least + 1e-3)
    models[:, :DAY_START, SHAPE] = least
    climb_from(models[:2], ticks, day_sizes, 0.0, ROUGH)
    lowest, highest = models[:2, BURST, LOCATION].tolist()
    if abs(lowest - highest) < 0.2 and models[0, NORMAL, LOCATION] - highest > 1:
        models = models[:1]
    log_likelihoods = climb_from(models, ticks, day_sizes, 0.0, CLOSE)
    best = log_likelihoods.argmax()
    model = models[best]
    if model[BURST, LOCATION] > model[NORMAL, LOCATION]:
        model = np.ascontiguousarray(model[[NORMAL, BURST, DAY_START]][:, [0, 1, 2, MOVES + 1, MOVES]])
    return Fitted(model, float(log_likelihoods[best]), 0.0, REPLICA_TOLERANCE)


@kernel
def _deviations(scores: Floats) -> Floats:
    """Standard errors of the free parameters, from the scores at a fit and after each nudge.

    The differences are the observed information, which Gauss-Jordan elimination inverts in place.
    """
    n = len(scores) - 1
    matrix, deviations = np.zeros((n, n)), np.empty(n)
    for i in range(n):
        for j in range(n):
            change = scores[0, FREE_ROWS[j], FREE_COLUMNS[j]] - scores[i + 1, FREE_ROWS[j], FREE_COLUMNS[j]]
            matrix[i, j] += change / NUDGE / 2
            matrix[j, i] += change / NUDGE / 2
    for k in range(n):
        pivot, matrix[k, k] = max(matrix[k, k], LEAST_INFORMATION), 1.0
        for j in range(n):
            matrix[k, j] /= pivot
        for i in range(n):
            if i != k:
                factor, matrix[i, k] = matrix[i, k], 0.0
                for j in range(n):
                    matrix[i, j] -= factor * matrix[k, j]
    for k in range(n):
        deviations[k] = math.sqrt(min(matrix[k, k], 1 / LEAST_INFORMATION))
    return deviations


def estimates(fitted: Fitted, record: Record) -> LikelihoodFit:
    """The parameters, with intervals that are symmetric in ln rate and in log-odds."""
    model, (ticks, day_sizes, tick_s) = fitted.model, record
    burst, normal, _ = model.tolist()
    is_minimum_free = 0 < burst[SHAPE] % 1 < 0.98  # At a bound it is as good as known.
    scores = infer(model + NUDGES[: 6 + is_minimum_free], ticks, day_sizes, 0.0).scores
    deviations, numbers = _deviations(scores).tolist(), []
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
    return LikelihoodFit._make([*numbers, burst[SHAPE] * tick_s, fitted.log_likelihood, None])


def fit_likelihood(gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None) -> LikelihoodFit:
    """Fit gaps in seconds, in call order. By default they are one day's, and their divisor is the tick."""
    record = recorded(gaps, day_sizes, tick_s)
    reason = record.why_no_fit()
    return LikelihoodFit(reason=reason) if reason else estimates(climb_two_states(record), record)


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
    model, n = climb_two_states(record).model, len(gaps)
    tables = infer(model[None], record.ticks, record.day_sizes, 0.0)
    filtered, ratio = in_call_order(tables.filtered[1:], n)[NORMAL], in_call_order(tables.ratio, n)[NORMAL]
    normal = in_call_order(tables.smoothed[1:], n)[NORMAL]
    ends = np.cumsum([n] if day_sizes is None else day_sizes)
    quiet = filtered * math.exp(model[NORMAL, MOVES + NORMAL]) * np.roll(ratio, -1)  # This gap and the next.
    quiet[ends[ends > 0] - 1] = normal[ends[ends > 0] - 1]
    starts = np.concatenate(([0], ends[:-1]))
    openers = np.where(starts < ends, normal[np.minimum(starts, n - 1)], 1.0)
    chances = 1 - np.stack((np.insert(quiet, starts, openers), np.insert(normal, starts, 1.0)))
    return BurstChances(*chances.clip(0, 1).astype(np.float64).round(3))
