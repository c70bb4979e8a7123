"""The paper's procedure, written plainly in NumPy, and callers whose truth is known."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

QS = np.arange(20, 401) / 100


class PlainFit(NamedTuple):
    lambda_b: float
    lambda_n: float
    p_nb: float
    p_bn: float
    t_p: float
    q_opt: float
    residual: float
    residuals: np.ndarray


def share_at_least(ordered, points):
    return 1 - np.searchsorted(ordered, points) / len(ordered)


def truncated_rate(mean, threshold):
    """The rate at which an exponential cut off at `threshold` has this mean."""
    ratio = mean / threshold
    return brentq(lambda u: 1 / u + math.exp(-u) / math.expm1(-u) - ratio, 1e-6, 2 / ratio) / threshold


def fit_at(ordered, ranks, threshold):
    """The residual and both rates at one threshold, or NaN where it is skipped."""
    n_b = np.searchsorted(ordered, threshold, side="right")
    d_b, d_n = ordered[:n_b], ordered[n_b:]
    if len(d_b) < 2 or len(d_n) < 2 or not 0 < (mean_b := d_b.mean()) < threshold / 2 * (1 - 1e-6):
        return np.nan, np.nan, np.nan
    lambda_b, lambda_n = truncated_rate(mean_b, threshold), 1 / (d_n.mean() - threshold)
    cut = math.exp(-lambda_b * threshold)
    fitted = np.concatenate(
        [(np.exp(-lambda_b * d_b) - cut) / (1 - cut), np.exp(-lambda_n * (d_n - threshold))]
    )
    observed = np.concatenate([1 - ranks[:n_b] / n_b, 1 - (ranks[n_b:] - n_b) / len(d_n)])
    return np.sqrt(np.mean(((fitted - observed) / (fitted + observed)) ** 2)), lambda_b, lambda_n


def plain_fit(gaps, day_sizes):
    ordered = np.sort(gaps)
    ranks = np.searchsorted(ordered, ordered)
    fits = np.array([fit_at(ordered, ranks, threshold) for threshold in QS * gaps.mean()])
    if np.isnan(fits[:, 0]).all():
        return None
    best = np.nanargmin(fits[:, 0])
    high = gaps <= QS[best] * gaps.mean()
    day = np.repeat(np.arange(len(day_sizes)), day_sizes)
    before, after = high[:-1][day[1:] == day[:-1]], high[1:][day[1:] == day[:-1]]
    p_nb, p_bn = after[~before].mean(), 1 - after[before].mean()
    return PlainFit(*fits[best, 1:], p_nb, p_bn, gaps[gaps > 0].min(), QS[best], fits[best, 0], fits[:, 0])


def plain_states(rng, p_nb, p_bn, day_sizes):
    """Whether each gap is a burst gap. A day's first call is in the normal state."""
    draws = rng.random((max(day_sizes), len(day_sizes)))
    states = np.zeros((len(draws) + 1, len(day_sizes)), bool)
    for i, draw in enumerate(draws):
        states[i + 1] = draw < np.where(states[i], 1 - p_bn, p_nb)
    return states[1:].T[np.arange(len(draws)) < np.asarray(day_sizes)[:, None]]


def plain_simulation(rng, lambda_b, lambda_n, p_nb, p_bn, t_p, day_sizes):
    rates = np.where(plain_states(rng, p_nb, p_bn, day_sizes), lambda_b, lambda_n)
    return t_p * rng.geometric(np.minimum(rates * t_p, 1)).astype(float)


def plain_area(gaps, fit, day_sizes, tick):
    """The area between the two CCDFs, summed over every tick."""
    in_burst = [fit.p_nb]
    for _ in range(max(day_sizes)):
        in_burst.append(in_burst[-1] * (1 - fit.p_bn) + (1 - in_burst[-1]) * fit.p_nb)
    share = np.cumsum(in_burst)[np.asarray(day_sizes) - 1].sum() / len(gaps)
    ticks = np.arange(1, 3 * gaps.max() / tick)
    waited = np.ceil(ticks / round(fit.t_p / tick)) - 1
    burst, normal = (max(1 - rate * fit.t_p, 0) ** waited for rate in (fit.lambda_b, fit.lambda_n))
    apart = share * burst + (1 - share) * normal - share_at_least(np.sort(gaps), (ticks - 0.5) * tick)
    return np.abs(apart) @ np.log(ticks / np.maximum(ticks - 1, 0.5))


def plain_areas(rng, gaps, day_sizes, tick, replicas):
    """The area of the data, and those of refitted replicas."""
    fit = plain_fit(gaps, day_sizes)
    samples = (plain_simulation(rng, *fit[:5], day_sizes) for _ in range(replicas))
    areas = [plain_area(sample, plain_fit(sample, day_sizes), day_sizes, tick) for sample in samples]
    return plain_area(gaps, fit, day_sizes, tick), np.array(areas)


def days_of(rng, n_gaps, per_day=14):
    """Uneven numbers of gaps per day that add up to `n_gaps`."""
    sizes = rng.multinomial(n_gaps, rng.dirichlet(np.full(max(n_gaps // per_day, 1), 4.0)))
    return sizes[sizes > 0]


def on_clock(gaps, tick):
    """The gaps as a log with this tick records them."""
    return np.diff(np.floor(np.cumsum(gaps) / tick), prepend=0) * tick


def two_state_caller(rng, day_sizes, tick=1.0):
    """Gaps from the paper's model, with parameters that differ from caller to caller."""
    lambda_b, lambda_n = 1 / rng.uniform(100, 300), 1 / rng.uniform(2000, 5000)
    return plain_simulation(rng, lambda_b, lambda_n, *rng.uniform(0.3, 0.6, 2), tick, day_sizes)


def poisson_caller(rng, day_sizes, tick=1.0):
    """H1 to H4 all hold for this caller, at every threshold."""
    return on_clock(rng.exponential(rng.uniform(500, 3000), sum(day_sizes)), tick)


def spliced_caller(rng, day_sizes, tick=1.0, burst_s=150, normal_s=2500, threshold_s=500):
    """H1 to H4 all hold for this caller, but only at `threshold_s`."""
    draws = rng.random(sum(day_sizes))
    short = -burst_s * np.log1p(draws * math.expm1(-threshold_s / burst_s))
    long = threshold_s - normal_s * np.log(draws)
    return on_clock(np.where(plain_states(rng, 0.4, 0.4, day_sizes), short, long), tick)


def weibull_caller(rng, day_sizes, tick=1.0):
    return on_clock(rng.uniform(500, 1500) * rng.weibull(0.6, sum(day_sizes)), tick)
