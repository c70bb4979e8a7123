"""The paper's two-state model: a hard threshold labels each gap, and each label has its own Poisson rate."""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.gaps.area import area_between
from calltide.udf.gaps.checks import checked
from calltide.udf.kernels import float_kernel, inlined
from calltide.udf.seeds import seed_for
from calltide.udf.simd import WIDTH
from calltide.udf.threshold.chain import burst_share, day_openers, decay, draw_steps, transitions
from calltide.udf.threshold.search import QS, best_split, new_search, tally
from calltide.udf.types import Floats, Ints

EDGES = QS[[0, -1]].tolist()
NOWHERE = np.empty(0)


class ThresholdFit(NamedTuple):
    """Rates are per second. `reason` says why there is no fit, and is None if there is one."""

    lambda_b: float = math.nan
    lambda_n: float = math.nan
    p_nb: float = math.nan
    p_bn: float = math.nan
    t_p: float = math.nan
    q_opt: float = math.nan
    residual: float = math.nan
    threshold_s: float = math.nan
    is_q_at_edge: bool | None = None
    reason: str | None = None


class Fits(NamedTuple):
    """Fits to rows of gaps. All but `numbers` describe the last row."""

    numbers: Floats  # Per row: the first eight fields of a `ThresholdFit`, then the area. NaN without a fit.
    squares: Floats  # Per q: the sum of squared terms, which is whole only if the search did not prune.
    observed: Floats  # Per point: the share of gaps that long or longer.
    fitted: Floats  # The model's probability of the same.


@float_kernel
def fit_rows(
    rows: Floats, ordered: Floats, day_sizes: Ints, points: Floats, widths: Floats, prune: bool
) -> Fits:
    """Fit each row of gaps, given also sorted, and compare it with its fit at the rising `points`."""
    n = rows.shape[1]
    work = new_search(n)
    fits = Fits(np.empty((len(rows), 9)), work.squares, np.empty(len(points)), np.empty(len(points)))
    for r in range(len(rows)):
        end = tally(work, ordered[r])
        best = best_split(work, end, prune)
        mean, t_p = work.sums[end] / n, work.values[WIDTH] or work.values[WIDTH + 1]
        threshold, residual = QS[best] * mean, math.sqrt(work.squares[best] / n)
        lambda_b, lambda_n = work.rates[best, 0] / mean, work.rates[best, 1] / mean
        p_nb, p_bn = transitions(rows[r], day_sizes, threshold)
        share = burst_share(p_nb, p_bn, day_sizes)
        decay_b, decay_n, above = decay(lambda_b * t_p), decay(lambda_n * t_p), WIDTH
        for j in range(len(points)):
            while above < end and work.values[above] < points[j]:
                above += 1
            waited = np.ceil(points[j] / t_p) - 1
            fits.observed[j] = 1 - work.below[above] / n
            fits.fitted[j] = share * _fall(decay_b * waited) + (1 - share) * _fall(decay_n * waited)
        area = area_between(fits.observed, fits.fitted, widths)
        for k, value in enumerate((lambda_b, lambda_n, p_nb, p_bn, t_p, QS[best], residual, threshold, area)):
            fits.numbers[r, k] = value if best >= 0 and p_nb + p_bn >= 0 else np.nan
    return fits


@inlined
def _fall(x: float) -> float:
    """e**-x, without the slow path that the C library takes near underflow."""
    return math.exp(-x) if x < 80 else 0.0


def fit_one(
    gaps: Floats, day_sizes: Ints, points: Floats = NOWHERE, widths: Floats = NOWHERE, prune: bool = True
) -> tuple[ThresholdFit, Fits]:
    """`fit_rows` for one list of checked gaps."""
    fits = fit_rows(gaps[None], np.sort(gaps)[None], day_sizes, points, widths, prune)
    *numbers, _ = fits.numbers[0].tolist()
    if math.isnan(numbers[0]):
        has_split = np.isfinite(fits.squares).any()
        reason = "no gap follows one of the two states within a day" if has_split else _why_no_split(gaps)
        return ThresholdFit(reason=reason), fits
    fit = ThresholdFit(*numbers)
    return fit._replace(is_q_at_edge=fit.q_opt in EDGES), fits


def _why_no_split(gaps: Floats) -> str:
    if len(gaps) < 4:
        return "fewer than 4 gaps"
    if gaps.min() == gaps.max():
        return "all gaps are equal"
    n_short = np.searchsorted(np.sort(gaps), QS * gaps.mean(), side="right")
    if not np.any((n_short >= 2) & (n_short <= len(gaps) - 2)):
        return "no threshold leaves 2 gaps on each side"
    return "no threshold gives the short gaps a positive, finite rate"


def fit_threshold(gaps: Floats, day_sizes: Ints | None = None) -> ThresholdFit:
    """Fit gaps in seconds, in call order. `day_sizes` counts each day's gaps; by default there is one day."""
    gaps, day_sizes, _ = checked(gaps, day_sizes, 1.0)
    return fit_one(gaps, day_sizes)[0]


def simulate_threshold(
    lambda_b: float,
    lambda_n: float,
    p_nb: float,
    p_bn: float,
    n_gaps: int = 1000,
    t_p: float = 1.0,
    seed: int = 0,
) -> Floats:
    """One unbroken run of gaps in seconds: each step of `t_p` starts a call with probability lambda * t_p."""
    if not all(1e-15 <= x < math.inf for x in (lambda_b, lambda_n, t_p)):
        raise ValueError("lambda_b, lambda_n and t_p must be positive numbers.")
    if not (0 <= p_nb <= 1 and 0 <= p_bn <= 1):
        raise ValueError("p_nb and p_bn must be from 0 to 1.")
    if not 0 <= n_gaps <= 10**8:
        raise ValueError("n_gaps must be from 0 to 100,000,000.")
    openers = day_openers(np.array([n_gaps]))
    rows = np.empty((1, len(openers)), np.float32)
    chances = map(float, (lambda_b * t_p, lambda_n * t_p, p_nb, p_bn))
    draw_steps(rows, *chances, openers, seed_for(seed, "simulate_threshold") >> 1)
    return rows[0, :n_gaps].astype(np.float64) * t_p
