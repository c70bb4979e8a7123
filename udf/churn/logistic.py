"""Logistic regression with a unit normal prior on each coefficient, by Newton's method.

A study fits a hundred small ones, which takes less time here than importing scikit-learn would.
"""

import numpy as np

from calltide.udf.churn.scorecard import probability
from calltide.udf.types import Bools, Floats

_LEAST_GAIN = 1e-6


def losses(odds: Floats, outcome: Bools) -> Floats:
    """Minus the log likelihood of each outcome."""
    return np.logaddexp(0, np.where(outcome, -odds, odds))


def regress(design: Floats, outcome: Bools, start: Floats | None = None) -> Floats:
    """The coefficients b that minimise sum(losses(design @ b)) + b @ b / 2."""

    def objective(b: Floats) -> float:
        return float(losses(design @ b, outcome).sum() + b @ b / 2)

    b = np.zeros(design.shape[1]) if start is None else start
    while True:
        chance = probability(design @ b)
        weighted = design * np.sqrt(chance * (1 - chance))[:, None]
        slope = design.T @ (outcome - chance) - b
        step = np.linalg.solve(weighted.T @ weighted + np.eye(len(b)), slope)
        if not step @ slope > _LEAST_GAIN:
            return b + step
        before = objective(b)
        while objective(b + step) > before:
            step /= 2
        b = b + step
