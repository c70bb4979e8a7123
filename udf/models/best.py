"""Chooses a subscriber's hidden Markov model: how many states, and the family of each.

Models grow a state at a time. At each size the climbs start from equal shares of the sorted gaps,
and from the best smaller model plus a state where the data most exceed it. That second start finds
narrow peaks, such as redials after a call rings out.
"""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.models.area import area_grid
from calltide.udf.models.climbing import climb_from
from calltide.udf.models.hidden import Fitted, Record, State, describe, recorded
from calltide.udf.models.laws import EXPONENTIAL, FAMILY, LOG_NORMAL, MOVES
from calltide.udf.models.marginal import model_survival, state_shares
from calltide.udf.types import Floats, Ints

# The families of the equal shares, shortest gaps first, at each size: E is exponential, L log-normal.
PATTERNS = (["E", "L"], ["EE", "LE", "LL"], ["EEE", "LLE", "LLL"], ["LLLE", "LLLL"], ["LLLLL"], [], [])
STATE_COST = {EXPONENTIAL: 6.0, LOG_NORMAL: 7.5}  # Nats that a state must add to the log-likelihood.
POOLING_PER_STATE = 4.0
GAPS_PER_STATE = 10
PATIENCE = 2  # Sizes to try beyond the best so far.
PEAK_WIDTHS = np.array([[1], [3], [6], [12]])  # In steps of the area's grid.
ROUGH, CLOSE = 0.2, 0.01


class BestFit(NamedTuple):
    """`reason` says why there is no fit."""

    states: list[State] | None = None
    log_likelihood: float = math.nan
    reason: str | None = None


def _equal_shares(ordered: Floats, patterns: list[str]) -> list[Floats]:
    """For each pattern, a model whose states each fit an equal share of the sorted gaps."""
    if not patterns:
        return []
    n_states = len(patterns[0])
    edges = np.arange(n_states + 1) * len(ordered) // n_states
    logs = np.log(np.maximum(ordered, 0.3))
    means, mus, squares = np.add.reduceat([ordered, logs, logs**2], edges[:-1], axis=1) / np.diff(edges)
    sigmas = np.sqrt(np.maximum(squares - mus**2, 0)) + 0.3
    models = np.zeros((len(patterns), n_states + 1, MOVES + n_states))
    for model, pattern in zip(models, patterns, strict=True):
        for j, letter in enumerate(pattern):
            exponential = EXPONENTIAL, math.log(means[j] - ordered[0] + 0.3), ordered[0]
            model[j, :MOVES] = exponential if letter == "E" else (LOG_NORMAL, mus[j], math.log(sigmas[j]))
    return list(models)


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
    low, high = math.log(max(points[peak[1]] - 0.5, 0.1)), math.log(points[ends[peak]] - 0.5)
    share = min(max(1.5 * (observed[peak] - expected[peak]) / n, 0.01), 0.5)
    grown = np.empty((n_states + 2, MOVES + n_states + 1))
    grown[:n_states, :-1], grown[-1, :-1] = model[:-1], model[-1]
    grown[n_states, :MOVES] = LOG_NORMAL, (low + high) / 2, math.log((high - low) / 2.5)
    grown[n_states, MOVES:-1] = np.log(state_shares(model, day_sizes))
    grown[:, -1] = math.log(share / (1 - share))
    return grown


def choose_model(record: Record) -> Fitted:
    """The model with the highest log-likelihood less the cost of its states."""
    ticks, day_sizes, _ = record
    ordered = np.sort(ticks)
    points = np.concatenate(([0.0], area_grid(ordered[-1]).ticks))
    seen = len(ticks) * record.share_from(points)
    leaders: list[Floats] = []
    merits: list[float] = []
    for n_states, patterns in enumerate(PATTERNS[: len(ticks) // GAPS_PER_STATE], 1):
        if merits and n_states > 1 + np.argmax(merits) + PATIENCE:
            break
        grown = [_with_peak(smaller, day_sizes, points, seen) for smaller in leaders[-1:]]
        models = np.array(_equal_shares(ordered, patterns) + grown)
        log_likelihoods = climb_from(models, ticks, day_sizes, POOLING_PER_STATE * n_states, ROUGH)
        costs = [sum(STATE_COST[family] for family in model[:-1, FAMILY].tolist()) for model in models]
        leaders.append(models[np.argmax(log_likelihoods - costs)])
        merits.append(np.max(log_likelihoods - costs))
    model = leaders[np.argmax(merits)]
    pooling = POOLING_PER_STATE * (len(model) - 1)
    return Fitted(model, climb_from(model[None], ticks, day_sizes, pooling, CLOSE).item(), pooling, CLOSE)


def fit_best(gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None) -> BestFit:
    """Choose and fit a model of gaps in seconds, in call order."""
    record = recorded(gaps, day_sizes, tick_s)
    if reason := record.why_no_fit():
        return BestFit(reason=reason)
    fitted = choose_model(record)
    return BestFit(describe(fitted.model, record), fitted.log_likelihood)
