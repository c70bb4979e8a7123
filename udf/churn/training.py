"""Fitting the scorecard by penalised logistic regression, and choosing the penalties."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from calltide.udf.churn.features import BLOCK_OF
from calltide.udf.churn.scorecard import N_KNOTS, Scorecard, hinges
from calltide.udf.types import Bools, Floats, Ints

MAX_CASES_PER_OUTCOME = 6000
N_FOLDS = 3
_DRIFT = 0.3  # Prior deviation of a cut-off's log odds.
_CAUTION = 2.0  # Standard errors by which an option must beat the default.
_LEAST_DEVIATION = 0.2  # Keeps a term that hardly varied in training from getting a steep slope.


class Cases(NamedTuple):
    """One entry, or row, per subscriber and cut-off."""

    subscriber: Ints
    cutoff: Ints  # Larger is earlier.
    churned: Bools
    features: Floats

    def take(self, rows: Ints | Bools) -> "Cases":
        return Cases(self.subscriber[rows], self.cutoff[rows], self.churned[rows], self.features[rows])


class Freedom(NamedTuple):
    """Prior deviations of the standardised coefficients of one block of features: of lines, and of bends."""

    line: float
    bend: float


LEFT_OUT = Freedom(0, 0)
_FOR_RPIS = (LEFT_OUT, Freedom(0.1, 0), Freedom(0.5, 0.3))
_OPTIONS = (  # For each block of features, the default first.
    (Freedom(0.5, 0.1), Freedom(2, 0.5)),
    (Freedom(0.3, 0.1), Freedom(0.5, 0.3)),
    (Freedom(0.1, 0), Freedom(0.5, 0.3)),
    _FOR_RPIS,
    _FOR_RPIS,
)


class Trainer:
    """Fits models to a bounded sample of the cases, and corrects their odds for the sampling."""

    def __init__(self, cases: Cases, rng: np.random.Generator) -> None:
        sides = np.flatnonzero(cases.churned), np.flatnonzero(~cases.churned)
        churners, stayers = (rng.permutation(side)[:MAX_CASES_PER_OUTCOME] for side in sides)
        self._correction = np.log(len(stayers) / len(sides[1]) * len(sides[0]) / len(churners))
        self._cases = cases.take(np.concatenate([churners, stayers]))
        self._typical = np.median(cases.features[stayers], axis=0)
        logs = np.log1p(cases.features)
        self._leaning = np.sign(logs[churners].mean(axis=0) - logs[stayers].mean(axis=0))
        self._knots = np.concatenate([_knots(column) for column in np.log1p(self._cases.features).T])
        terms = hinges(self._cases.features, self._knots)
        deviation = terms.std(axis=0)
        self._centre = terms.mean(axis=0)
        self._unit = (deviation > 1e-9) / np.maximum(deviation, _LEAST_DEVIATION)
        self._terms = (terms - self._centre) * self._unit
        self._cutoffs = _DRIFT * (self._cases.cutoff[:, None] == np.unique(self._cases.cutoff))
        self._person = np.unique(self._cases.subscriber, return_inverse=True)[1]
        self._folds = _folds(self._person, self._cases.churned, rng)

    def choose(self) -> list[Freedom]:
        """For each block in turn, the default, unless another does clearly better on held-out people."""
        chosen: list[Freedom] = []
        loss = np.empty(0)
        for options in _OPTIONS:
            losses = np.array(
                [loss if option == LEFT_OUT else self._held_out_loss([*chosen, option]) for option in options]
            )
            gains = losses[0] - losses
            is_clear = gains.mean(axis=1) > _CAUTION * gains.std(axis=1) / np.sqrt(gains.shape[1])
            best = np.argmax(gains.mean(axis=1) * is_clear)
            loss = losses[best]
            chosen.append(options[best])
        return chosen

    def fit(self, freedoms: list[Freedom]) -> Scorecard:
        """The model on as many blocks as there are `freedoms`, at the latest cut-off's churn rate."""
        scale, design = self._design(freedoms)
        model = _regression().fit(design, self._cases.churned)
        of_terms, of_cutoffs = np.split(model.coef_[0], [np.count_nonzero(scale)])
        slopes = scale * self._unit
        slopes[scale > 0] *= of_terms
        intercept = model.intercept_[0] + _DRIFT * of_cutoffs[0] - slopes @ self._centre + self._correction
        return Scorecard(float(intercept), self._knots, slopes, self._typical, self._leaning)

    def _design(self, freedoms: list[Freedom]) -> tuple[Floats, Floats]:
        """Scaling a column by its prior deviation turns the regression's unit penalty into that prior.

        Each cut-off gets a column too, so that a drifting churn rate is not blamed on features that drift.
        """
        by_block = np.array(freedoms + [LEFT_OUT] * (len(_OPTIONS) - len(freedoms)), dtype=float)
        scale = by_block[BLOCK_OF][:, np.minimum(np.arange(N_KNOTS), 1)].ravel() * (self._unit > 0)
        return scale, np.hstack([self._terms[:, scale > 0] * scale[scale > 0], self._cutoffs])

    def _held_out_loss(self, freedoms: list[Freedom]) -> Floats:
        """Each person's log loss under a model that was fitted without them."""
        _, design = self._design(freedoms)
        churned, model, odds = self._cases.churned, _regression(), np.empty(len(design))
        for fold in range(N_FOLDS):
            held = self._folds == fold
            odds[held] = model.fit(design[~held], churned[~held]).decision_function(design[held])
        return np.bincount(self._person, np.logaddexp(0, np.where(churned, -odds, odds))).astype(float)


def _regression() -> LogisticRegression:
    return LogisticRegression(solver="newton-cholesky", warm_start=True)


def _knots(values: Floats) -> Floats:
    """Zero, then evenly spaced quantiles of the values that are not zero."""
    knots = np.zeros(N_KNOTS)
    if values.any():
        knots[1:] = np.quantile(values[values > 0], np.arange(1, N_KNOTS) / N_KNOTS)
    return knots


def _folds(person: Ints, churned: Bools, rng: np.random.Generator) -> Ints:
    """Each case's fold. A person's cases stay together, and churners are dealt out evenly."""
    has_churned = np.bincount(person, churned) > 0
    order = np.lexsort((rng.random(len(has_churned)), has_churned))
    return (np.argsort(order) % N_FOLDS)[person]
