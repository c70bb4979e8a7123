"""How well scores rank churners: AUC, average precision and lift, with ties shared out fairly."""

import numpy as np

from calltide.udf.types import Bools, Floats, Ints

METRICS = ("auc", "average_precision", "lift_top_1pct", "lift_top_5pct", "lift_top_10pct")
_TOP_SHARES = np.array([0.01, 0.05, 0.10])
_DRAWS_AT_ONCE = 200_000


class Ranking:
    """People from the highest score to the lowest, sorted once so that a resample costs one count.

    A step of the ranking is a set of equal scores, or a run of people of whom none churned.
    """

    def __init__(self, scores: Floats, churned: Bools) -> None:
        _, tie = np.unique(-scores, return_inverse=True)
        has_churner = np.bincount(tie, churned) > 0
        step = np.cumsum(has_churner | np.r_[True, has_churner[:-1]]) - 1
        self._n_slots = 2 * (step[-1] + 1)
        self._slot = 2 * step[tie] + churned

    def metrics(self, samples: Ints) -> Floats:
        """METRICS in each row of people, who may repeat."""
        stayers, churners = self._counts(samples)
        found, passed = churners.cumsum(axis=1), stayers.cumsum(axis=1)
        auc = 1 - (churners * (passed - stayers / 2)).sum(axis=1) / (found[:, -1] * passed[:, -1])
        average_precision = (churners * found / np.maximum(found + passed, 1)).sum(axis=1) / found[:, -1]
        return np.column_stack(
            [auc, average_precision, _share_found(found, passed, _TOP_SHARES) / _TOP_SHARES]
        )

    def share_found(self, top_shares: Floats) -> Floats:
        """The share of all churners within each share of the people, taken from the top."""
        passed, found = self._counts(np.arange(len(self._slot))[None]).cumsum(axis=2)
        return _share_found(found, passed, top_shares)[0]

    def _counts(self, samples: Ints) -> Ints:
        """Stayers and churners, by sample and step."""
        counts = [np.bincount(self._slot[people], minlength=self._n_slots) for people in samples]
        return np.reshape(counts, (len(samples), -1, 2)).transpose(2, 0, 1)


def _share_found(found: Ints, passed: Ints, top_shares: Floats) -> Floats:
    taken, found = (np.pad(counts, [(0, 0), (1, 0)]) for counts in (found + passed, found))
    return (
        np.array([np.interp(top_shares * x[-1], x, y) for x, y in zip(taken, found, strict=True)])
        / found[:, -1:]
    )


def bootstrap(rankings: list[Ranking], churned: Bools, replicas: int, rng: np.random.Generator) -> Floats:
    """METRICS by replica and ranking. All rankings see the same resamples, so differences are paired."""
    n, results = len(churned), np.empty((0, len(rankings), len(METRICS)))
    while len(results) < replicas:
        samples = rng.integers(n, size=(min(_DRAWS_AT_ONCE // n + 1, replicas), n))
        samples = samples[churned[samples].sum(axis=1) % n > 0]  # Those with both outcomes.
        if len(samples):
            results = np.vstack(
                [results, np.stack([ranking.metrics(samples) for ranking in rankings], axis=1)]
            )
    return results[:replicas]


def least_balanced_error(values: Floats, churned: Bools) -> float:
    """The least mean of the two error rates that one threshold on `values` gives, either way round."""
    _, tie = np.unique(values, return_inverse=True)
    difference = np.bincount(tie, churned) / churned.sum() - np.bincount(tie, ~churned) / (~churned).sum()
    return float(1 - np.abs(np.cumsum(difference)).max()) / 2
