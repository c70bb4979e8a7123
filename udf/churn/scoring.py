"""Scores for a batch of subscribers, each with its main reasons in words."""

from typing import NamedTuple

import numpy as np

from calltide.udf.churn.features import FEATURES, Features
from calltide.udf.churn.scorecard import Scorecard, effects, probability
from calltide.udf.types import Floats

MOST_REASONS = 3
_LEAST_EFFECT = 0.2  # In log odds: odds higher by about a fifth.

# Correlated features trade effects among themselves, so a reason is the summed effect of a group.
# Its words quote the group's first feature.
_REASONS = {
    "days since the last call: {:.0f} (typically {:.0f})": "days_silent days_missed",
    "days with a call: {:.0f} (typically {:.0f})": "active_days calls talk_minutes burst_share",
    "days with a call since their first: {:.0%} (typically {:.0%})": "active_share active_days_ever",
    "calls lately: {:.0f} (typically {:.0f})": "calls_lately call_trend",
    "days since the first call: {:.0f} (typically {:.0f})": "days_known",
    "calls received: {:.0f} (typically {:.0f})": "calls_received received_lately in_degree",
    "people called: {:.0f} (typically {:.0f})": "out_degree",
    "contacts with calls both ways: {:.0%} (typically {:.0%})": "reciprocity",
    "contacts who went quiet: {:.0%} (typically {:.0%})": """quiet_contact_share silent_contacts
        gone_contact_share silent_call_share""",
    "RPIs joined: {:.0f} (typically {:.0f})": """rpis_joined rpi_trend rpis_as_source rpis_as_leader
        rpis_as_relay rpis_as_leaf star_rpis chain_rpis rpi_size rpi_depth""",
    "others in one of their RPIs who then stopped calling: {:.0%} (typically {:.0%})": """rpi_stopped_share
        rpi_quiet_share rpi_silent_share rpis_with_silent new_rpis_with_quiet""",
}
GROUPS = [[FEATURES.index(name) for name in names.split()] for names in _REASONS.values()]


class Scores(NamedTuple):
    scores: Floats
    reasons: list[str]


def score_churn(columns: Features, card: Scorecard) -> Scores:
    features: Floats = np.column_stack(columns)
    added = effects(card, features)
    scores = probability(card.intercept + added.sum(axis=1))
    reasons = _reasons(added - effects(card, card.typical[None]), features, card.typical)
    return Scores(scores, reasons)


def _reasons(added: Floats, features: Floats, typical: Floats) -> list[str]:
    """What raises each person's risk above a typical stayer's, the weightiest first."""
    by_group = np.column_stack([sum(added[:, column] for column in group) for group in GROUPS])
    by_group[np.round(features - typical, 2)[:, [group[0] for group in GROUPS]] == 0] = 0
    phrases = np.empty(by_group.shape, dtype=object)
    for column, (wording, (quoted, *_)) in enumerate(zip(_REASONS, GROUPS, strict=True)):
        people = by_group[:, column] >= _LEAST_EFFECT
        values, which = np.unique(features[people, quoted].round(2), return_inverse=True)
        texts = np.array([wording.format(value, typical[quoted]) for value in values], object)
        phrases[people, column] = texts[which]

    leading = np.take_along_axis(phrases, np.argsort(-by_group, kind="stable")[:, :MOST_REASONS], axis=1)
    return ["; ".join(filter(None, row)) or "nothing points to leaving" for row in leading.tolist()]
