"""What held-out gaps are scored against: a Weibull law fitted to the first 70% of a person's gaps."""

import math

import numpy as np

from calltide.udf.types import Floats

TRAINING_SHARE = 0.7
QUANTILES = (np.arange(16) + 0.5) / 16


def fit_weibull(ticks: Floats) -> tuple[float, float]:
    """The shape c and ln s of the likeliest S(d) = exp(-(d / s)**c), by Newton's method on the shape.

    A zero gap is somewhere under half a tick: it stands in as the current fit's quantiles there.
    """
    logs = np.log(ticks[ticks > 0])
    n_zeros, weights = len(ticks) - len(logs), np.ones(len(logs))
    if n_zeros:
        logs = np.concatenate((np.log(QUANTILES / 2), logs))
        weights = np.concatenate((np.full(len(QUANTILES), n_zeros / len(QUANTILES)), weights))
    weights /= len(ticks)
    top, shape = logs.max(), min(1.28 / (logs.std() + 1e-9), 50.0)
    for iteration in range(50):
        powers = weights * np.exp(shape * (logs - top))
        mass = powers.sum()
        log_scale, tilted = top + math.log(mass) / shape, powers @ logs / mass
        slope = powers @ (logs - tilted) ** 2 / mass + shape**-2
        step = (1 / shape + weights @ logs - tilted) / slope
        if abs(step) < 1e-3 * shape and (iteration > 3 or not n_zeros):
            break
        shape = min(max(shape + step, shape / 2), 1e3)
        if n_zeros:
            below = -math.expm1(-math.exp(min(max(shape * (math.log(0.5) - log_scale), -500), 50)))
            logs[: len(QUANTILES)] = log_scale + np.log(-np.log1p(-QUANTILES * below)) / shape
    return shape, log_scale


def weibull_scores(training: Floats, ticks: Floats) -> Floats:
    """The log-likelihood of each of `ticks`, which is a tick wide, under a Weibull fit to `training`."""
    shape, log_scale = fit_weibull(training)
    upper = np.clip(shape * (np.log(ticks + 0.5) - log_scale), -600, 50)
    narrowing = shape * np.log1p(-1 / (np.maximum(ticks, 0.5 + 1e-15) + 0.5))
    lower = np.exp(upper + narrowing) * (ticks > 0)
    width = np.exp(upper) * np.where(ticks > 0, -np.expm1(narrowing), 1)
    return np.log(-np.expm1(-width)) - lower
