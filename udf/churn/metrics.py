"""How well scores rank churners: AUC, average precision and lift, with ties shared out fairly."""

import numpy as np

from calltide.udf.types import Bools, Floats, Ints

METRICS = ("auc", "average_precision", "lift_top_1pct", "lift_top_5pct", "lift_top_10pct")
_TOP_SHARES = np.array([0.01, 0.05, 0.10])


class Ranking:
    """People from the highest score to the lowest, sorted once so that a resample costs one count.

    A step of the ranking is a set of equal scores, or a run of people of whom none churned.
    """

    def __init__(self, scores: Floats, churned: Bools) -> None:
        _, tie = np.unique(-scores, return_inverse=True)
        has_churner = np.bincount(tie, churned) > 0
        step = np.cumsum(has_churner | np.r_[True, has_churner[:-1]]) - 1
        self._n_steps = step[-1] + 1
        self._slot = 2 * step[tie] + churned

    def metrics(self, people: Ints) -> Floats:
        """METRICS among the given people, who may repeat."""
        stayers, churners = self._counts(people)
        found, passed = np.cumsum(churners), np.cumsum(stayers)
        auc = 1 - (churners * (passed - stayers / 2)).sum() / (found[-1] * passed[-1])
        average_precision = (churners * found / np.maximum(found + passed, 1)).sum() / found[-1]
        return np.r_[auc, average_precision, _share_found(found, passed, _TOP_SHARES) / _TOP_SHARES]

    def share_found(self, top_shares: Floats) -> Floats:
        """The share of all churners within each share of the people, taken from the top."""
        stayers, churners = self._counts(np.arange(len(self._slot)))
        return _share_found(np.cumsum(churners), np.cumsum(stayers), top_shares)

    def _counts(self, people: Ints) -> Ints:
        return np.bincount(self._slot[people], minlength=2 * self._n_steps).reshape(-1, 2).T


def _share_found(found: Ints, passed: Ints, top_shares: Floats) -> Floats:
    taken = np.r_[0, found + passed]
    return np.interp(top_shares * taken[-1], taken, np.r_[0, found]) / found[-1]


def bootstrap(rankings: list[Ranking], churned: Bools, replicas: int, rng: np.random.Generator) -> Floats:
    """METRICS by replica and ranking. All rankings see the same resamples, so differences are paired."""
    results: list[list[Floats]] = []
    while len(results) < replicas:
        people = rng.integers(len(churned), size=len(churned))
        if 0 < np.count_nonzero(churned[people]) < len(churned):
            results.append([ranking.metrics(people) for ranking in rankings])
    return np.array(results)


def least_balanced_error(values: Floats, churned: Bools) -> float:
    """The least mean of the two error rates that one threshold on `values` gives, either way round."""
    _, tie = np.unique(values, return_inverse=True)
    difference = np.bincount(tie, churned) / churned.sum() - np.bincount(tie, ~churned) / (~churned).sum()
    return float(1 - np.abs(np.cumsum(difference)).max()) / 2
