"""The features, named as in `churn_features`, and the nested sets that they form."""

from typing import NamedTuple

import numpy as np

from calltide.udf.types import Floats

FEATURE_SETS = ("recency", "usage", "network", "rpi")

# Training weighs a block of features as one. Each stands with the first feature set that includes it.
_BLOCKS = (
    ("recency", "days_silent"),
    (
        "usage",
        """calls calls_lately call_trend active_days active_days_ever active_share days_missed days_known
        talk_minutes burst_share calls_received received_lately""",
    ),
    (
        "network",
        """out_degree in_degree reciprocity silent_contacts quiet_contact_share gone_contact_share
        silent_call_share""",
    ),
    ("rpi", "rpis_with_silent new_rpis_with_quiet rpi_quiet_share rpi_silent_share rpi_stopped_share"),
    (
        "rpi",
        """rpis_joined rpi_trend rpis_as_source rpis_as_leader rpis_as_relay rpis_as_leaf star_rpis
        chain_rpis rpi_size rpi_depth""",
    ),
)
FEATURES = tuple(name for _, names in _BLOCKS for name in names.split())
BLOCKS = np.array([block for block, (_, names) in enumerate(_BLOCKS) for _ in names.split()])
BLOCK_LEVELS = np.array([FEATURE_SETS.index(name) for name, _ in _BLOCKS])
LEVELS = BLOCK_LEVELS[BLOCKS]  # Each feature's index in FEATURE_SETS.

# A struct with a list for each feature. DuckDB matches its fields to a query's columns by name.
Features = NamedTuple("Features", [(name, Floats) for name in FEATURES])  # type: ignore[misc]
