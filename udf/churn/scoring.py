"""Scores for a batch of subscribers, each with its main reasons in words."""

from typing import NamedTuple

import numpy as np

from calltide.udf.churn.features import FEATURES, Feature, Features
from calltide.udf.churn.scorecard import Scorecard, effects, probability
from calltide.udf.types import Floats

MOST_REASONS = 3
_LEAST_EFFECT = 0.2  # In log odds: odds higher by about a fifth.
_TOPICS = np.array([feature.topic for feature in FEATURES.values()])


class Scores(NamedTuple):
    scores: Floats
    reasons: list[str]


def score_churn(columns: Features, card: Scorecard, noun: str) -> Scores:
    """`noun` is what the log holds: call, text or message."""
    features: Floats = np.column_stack(columns)
    added = effects(card, features)
    scores = probability(card.intercept + added.sum(axis=1))
    return Scores(scores, _reasons(added - effects(card, card.typical[None]), features, card, noun))


def _reasons(added: Floats, features: Floats, card: Scorecard, noun: str) -> list[str]:
    """The topics that raise each person's risk above a typical stayer's, the weightiest first.

    A topic quotes the feature that raises the score most, of those on which the person leans as churners do.
    """
    quotable = added * ((features - card.typical) * card.leaning > 0)
    topics = [np.flatnonzero(topic == _TOPICS) for topic in dict.fromkeys(_TOPICS)]
    weights = np.column_stack([sum(added[:, column] for column in topic) for topic in topics])
    phrases = np.full(weights.shape, "", dtype=object)
    described = list(FEATURES.values())
    for place, topic in enumerate(topics):
        quoted = topic[quotable[:, topic].argmax(axis=1)]
        for column in topic:
            people = (quoted == column) & (quotable[:, column] > 0) & (weights[:, place] >= _LEAST_EFFECT)
            phrases[people, place] = _phrases(
                described[column], features[people, column], card.typical[column], noun
            )
    order = np.argsort(-weights * (phrases != ""), kind="stable")[:, :MOST_REASONS]
    leading = np.take_along_axis(phrases, order, axis=1)
    return ["; ".join(filter(None, row)) or "nothing points to leaving" for row in leading.tolist()]


def _phrases(feature: Feature, values: Floats, typical: float, noun: str) -> np.ndarray:
    """Each value beside the typical one, or nothing where the two would read the same."""
    distinct, which = np.unique(values, return_inverse=True)
    words, usual = feature.words.format(call=noun), format(typical, feature.shown_as)
    shown = (format(value, feature.shown_as) for value in distinct)
    return np.array([f"{words}: {text} (typically {usual})" * (text != usual) for text in shown], object)[
        which
    ]
