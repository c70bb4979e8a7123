"""Tests that take people as their units. They do without scipy.stats, which is slow to import."""

import math

import numpy as np
from scipy.special import kolmogorov, ndtr

from calltide.udf.types import Floats

MOST_EXACT = 50


def same_law_p_value(first: Floats, second: Floats) -> float | None:
    """The two-sample Kolmogorov-Smirnov p-value, or nothing if a group has fewer than two members.

    It is exact for small groups, and else from the limiting law with Stephens's allowance for their size.
    """
    m, n, both = len(first), len(second), np.concatenate((first, second))
    if min(m, n) < 2:
        return None
    apart = np.sort(first).searchsorted(both, "right") / m - np.sort(second).searchsorted(both, "right") / n
    distance, root = np.abs(apart).max(), math.sqrt(m * n / (m + n))
    if m * n > MOST_EXACT**2:
        return float(kolmogorov((root + 0.12 + 0.11 / root) * distance))
    ways = np.eye(1, n + 1)[0]  # To interleave i of the first and each number of the second, staying closer.
    for i in range(m + 1):
        is_closer = np.abs(i / m - np.arange(n + 1) / n) < distance - 1e-9
        ways = np.cumsum(ways * is_closer) * is_closer
    return max(1 - float(ways[-1]) / math.comb(m + n, n), 1 / math.comb(m + n, n))


def signed_rank_p_value(changes: Floats) -> float | None:
    """Wilcoxon's two-tailed p-value that changes centre on zero. Zeros are left out; ties share a rank."""
    sizes = np.sort(np.abs(changes[changes != 0]))
    if len(sizes) < 2:
        return None
    ranks, of_rises = (
        sizes.searchsorted(each) + sizes.searchsorted(each, "right") + 1  # Doubled, so whole.
        for each in (sizes, changes[changes > 0])
    )
    lesser = min(of_rises.sum(), ranks.sum() - of_rises.sum())
    if len(sizes) > MOST_EXACT:
        return normal_p_value((2 * lesser - ranks.sum()) / math.sqrt(np.sum(ranks**2.0)))
    chances = np.ones(1)  # Of each sum, over all choices of sign.
    for rank in ranks:
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    return min(2 * float(chances[: lesser + 1].sum()), 1.0)


def normal_p_value(z: float) -> float:
    """Two-tailed."""
    return float(2 * ndtr(-abs(z)))
