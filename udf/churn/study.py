"""Trains on the early cut-offs, judges at the test cut-off, and refits on all of them for scoring."""

from typing import NamedTuple

import numpy as np

from calltide.udf.churn.evaluation import Evaluation, evaluate
from calltide.udf.churn.features import BLOCK_LEVELS, FEATURES, Features
from calltide.udf.churn.scorecard import Scorecard, effects, log_odds
from calltide.udf.seeds import generator_for
from calltide.udf.types import Bools, Floats, Ints

TEST_CUTOFF = 1
_CURVE_QUANTILES = np.linspace(0, 1, 41)


class EffectPoint(NamedTuple):
    feature: str
    value: float
    log_odds: float


class Study(NamedTuple):
    evaluation: Evaluation
    card: Scorecard
    curves: list[EffectPoint]
    uses_rpis: bool  # Whether they earned a place in the model.


def study_churn(subscriber: Ints, cutoff: Ints, churned: Bools, columns: Features, seed: int) -> Study:
    """Each list has an entry for each case."""
    # Importing scikit-learn takes a second, which a build with nothing to fit should not pay.
    from threadpoolctl import threadpool_limits

    from calltide.udf.churn.training import Cases, Trainer

    cases = Cases(subscriber, cutoff, churned, np.column_stack(columns))
    cases = cases.take(np.lexsort((subscriber, cutoff)))
    test = cases.take(cases.cutoff == TEST_CUTOFF)
    rng = generator_for(seed, "churn")

    with threadpool_limits(1):  # Threaded linear algebra rounds differently.
        trainer = Trainer(cases.take(cases.cutoff > TEST_CUTOFF), rng)
        freedoms = trainer.choose()
        cards = [trainer.fit(freedoms[:n_blocks]) for n_blocks in np.bincount(BLOCK_LEVELS).cumsum()]
        card = Trainer(cases, rng).fit(freedoms)
    return Study(
        evaluate([log_odds(each, test.features) for each in cards], test.churned, test.features, rng),
        card,
        _curves(card, test.features),
        not np.array_equal(cards[-1].slopes, cards[-2].slopes),
    )


def _curves(card: Scorecard, features: Floats) -> list[EffectPoint]:
    """Each feature's effect across its observed values, against its typical value."""
    grid = np.quantile(features, _CURVE_QUANTILES, axis=0, method="nearest")
    added = effects(card, grid) - effects(card, card.typical[None])
    return [
        EffectPoint(name, grid[row, column], added[row, column])
        for column, name in enumerate(FEATURES)
        for row in np.unique(grid[:, column], return_index=True)[1]
    ]
