"""Chooses a subscriber's hidden Markov model: how many states, and the family of each.

Each pattern of states is fitted from equal shares of the sorted gaps. The winner then gains a state
where the data most exceed it, if that pays. This finds narrow peaks, such as redials after a call rings out.
"""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.gaps.area import area_grid
from calltide.udf.hmm.em import run_em_from
from calltide.udf.hmm.emissions import EXPONENTIAL, LOG_NORMAL, MOVES
from calltide.udf.hmm.marginal import model_survival, state_shares
from calltide.udf.hmm.model import Fitted, Record, State, describe, recorded
from calltide.udf.kernels import float_kernel
from calltide.udf.types import Bools, Floats, Ints

# The families of the states, shortest gaps first, by number of states: E is exponential, L log-normal.
PATTERNS = (["E", "L"], ["EE", "LL"], ["EEE", "LEE", "LLL"], *(["L" * n] for n in range(4, 8)))
IS_EXPONENTIAL = [np.array([list(pattern) for pattern in patterns]) == "E" for patterns in PATTERNS]
MOST_PEAKS = 2
PEAK_COST = 3.0  # Nats that a peak must add to the log-likelihood, if other states cost less.
PEAK_WIDTHS = np.array([[1], [3], [6], [12]])  # In steps of the area's grid.
POOLING_PER_STATE = 10.0
GAPS_PER_STATE = 10
TOLERANCE = 0.03


class BestFit(NamedTuple):
    """`log_likelihood` is of the gaps that `Record.thinned` keeps. `reason` says why there is no fit."""

    states: list[State] | None = None
    log_likelihood: float = math.nan
    reason: str | None = None


@float_kernel
def _equal_shares(ordered: Floats, logs: Floats, is_exponential: Bools) -> Floats:
    """For each pattern, a model whose states each fit an equal share of the sorted gaps."""
    n_patterns, n_states = is_exponential.shape
    models = np.zeros((n_patterns, n_states + 1, MOVES + n_states))
    for j in range(n_states):
        low, high = j * len(ordered) // n_states, (j + 1) * len(ordered) // n_states
        mean, mu = ordered[low:high].mean(), logs[low:high].mean()
        exponential = float(EXPONENTIAL), math.log(mean - ordered[0] + 0.3), ordered[0]
        log_normal = float(LOG_NORMAL), mu, math.log(logs[low:high].std() + 0.3)
        for i in range(n_patterns):
            for k, number in enumerate(exponential if is_exponential[i, j] else log_normal):
                models[i, j, k] = number
    return models


def _with_peak(model: Floats, day_sizes: Ints, points: Floats, seen: Floats) -> Floats:
    """`model` plus a log-normal state on the stretch with the most surprising excess of gaps.

    `seen` counts the gaps from each of `points` up.
    """
    n, n_states = seen[0], len(model) - 1
    foreseen = n * model_survival(model, day_sizes, points)
    ends = np.minimum(np.arange(len(points)) + PEAK_WIDTHS, len(points) - 1)
    expected = np.maximum(foreseen - foreseen[ends], 0) + 0.5
    observed = np.maximum(seen - seen[ends], expected)
    deviance = observed * np.log(observed / expected) - observed + expected
    peak = np.unravel_index(deviance.argmax(), deviance.shape)
    low, high = math.log(max(float(points[peak[1]]) - 0.5, 0.1)), math.log(points[ends[peak]] - 0.5)
    share = min(max(1.5 * (observed[peak] - expected[peak]) / n, 0.01), 0.5)
    grown = np.empty((n_states + 2, MOVES + n_states + 1))
    grown[:n_states, :-1], grown[-1, :-1] = model[:-1], model[-1]
    grown[n_states, :MOVES] = LOG_NORMAL, (low + high) / 2, math.log((high - low) / 2.5)
    grown[n_states, MOVES:-1] = np.log(state_shares(model, day_sizes))
    grown[:, -1] = math.log(share / (1 - share))
    return grown


def _likeliest(starts: Floats, record: Record) -> Fitted:
    pooling = POOLING_PER_STATE * (starts.shape[1] - 1)
    log_likelihoods = run_em_from(starts, record.ticks, record.day_sizes, pooling, TOLERANCE)
    return Fitted(starts[log_likelihoods.argmax()], float(log_likelihoods.max()), pooling, TOLERANCE)


def choose_model(record: Record) -> Fitted:
    """The model with the highest log-likelihood less the cost of its states.

    The cost grows with the number of gaps, as the priors' hold on a spare state weakens.
    """
    record = record.thinned()
    n, ordered = len(record.ticks), np.sort(record.ticks)
    cost = max(2.2 * math.log(n / 150), 1.0)
    logs = np.log(np.maximum(ordered, 0.3))
    sizes = [patterns for patterns in IS_EXPONENTIAL if patterns.shape[1] * GAPS_PER_STATE <= n]
    fits = [_likeliest(_equal_shares(ordered, logs, patterns), record) for patterns in sizes]
    fitted = max(fits, key=lambda fit: fit.log_likelihood - cost * len(fit.model))
    points = np.concatenate(([0.0], area_grid(ordered[-1]).ticks))
    seen = n * record.share_from(points)
    for _ in range(MOST_PEAKS):
        grown = _likeliest(_with_peak(fitted.model, record.day_sizes, points, seen)[None], record)
        if grown.log_likelihood - fitted.log_likelihood < max(cost, PEAK_COST):
            break
        fitted = grown
    return fitted


def fit_chosen(record: Record) -> Fitted | str:
    """The model, or why there is none."""
    return record.why_no_fit() or choose_model(record)


def fit_best(gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None) -> BestFit:
    """Choose and fit a model of gaps in seconds, in call order."""
    record = recorded(gaps, day_sizes, tick_s)
    fitted = fit_chosen(record)
    if isinstance(fitted, str):
        return BestFit(reason=fitted)
    return BestFit(describe(fitted.model, record), fitted.log_likelihood)
