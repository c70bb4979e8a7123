"""Whether the leaders of three days lead again in the next fourteen (the paper's appendix 2)."""

from typing import NamedTuple

import numpy as np

from calltide.udf.seeds import generator_for
from calltide.udf.types import Floats, Int32s, Ints

TRAINING_DAYS = 3
TESTING_DAYS = 14
LARGEST_K = 30


class Overlap(NamedTuple):
    statistic: str
    n_windows: int
    observed: float
    observed_sd: float
    baseline: float
    baseline_sd: float
    p_value: float
    by_activity: float
    by_activity_sd: float


class Prediction(NamedTuple):
    log: str
    min_rpis: int
    n_predicted: int
    precision: float
    recall: float


class Stability(NamedTuple):
    shares: list[Overlap]
    predictions: list[Prediction]


def _slide(day_starts: Ints, leader: Ints) -> tuple[Floats, Ints]:
    """S1-S3 for each window in which both periods have a leader. Also, over those windows, how many people
    led k RPIs in training (k capped), by whether they led in testing."""
    overlaps, outcomes = [], np.zeros(2 * (LARGEST_K + 1), np.int64)
    pool = leader.max() + 1
    for first in range(len(day_starts) - TRAINING_DAYS - TESTING_DAYS):
        start, middle, end = day_starts[[first, first + TRAINING_DAYS, first + TRAINING_DAYS + TESTING_DAYS]]
        if start < middle < end:
            training = np.bincount(leader[start:middle], minlength=pool)
            testing = np.bincount(leader[middle:end], minlength=pool)
            again = testing[training > 0]
            n_both = np.count_nonzero(again)
            overlaps.append(
                (n_both / np.count_nonzero(testing), n_both / len(again), again.sum() / (end - middle))
            )
            outcomes += np.bincount(
                2 * np.minimum(training, LARGEST_K) + (testing > 0), minlength=len(outcomes)
            )
    return np.reshape(overlaps, (-1, 3)), outcomes.reshape(-1, 2)


def _predictions(log: str, outcomes: Ints) -> list[Prediction]:
    at_least = np.cumsum(outcomes[::-1], axis=0)[::-1].tolist()
    return [
        Prediction(log, k, wrong + right, right / (wrong + right), right / at_least[0][1])
        for k, (wrong, right) in enumerate(at_least)
        if k and wrong + right
    ]


def _overlap(name: str, observed: Floats, baseline: Floats, by_activity: Floats) -> Overlap:
    from scipy.stats import wilcoxon

    differences = (observed - baseline)[observed != baseline]
    p_value = wilcoxon(differences).pvalue if len(differences) else 1.0
    seen, uniform, alike = ((shares.mean(), shares.std()) for shares in (observed, baseline, by_activity))
    return Overlap(name, len(observed), *seen, *uniform, p_value, *alike)


def measure_stability(
    day: Int32s, leader_id: Int32s, drawn_id: Int32s, n_days: int, seed: int
) -> Stability | None:
    """From the day (0 is the log's first) and the leader of each led RPI, and one drawn for it by activity.

    The paper's baseline draws each leader uniformly from all who ever led.
    """
    order = np.argsort(day)
    day_starts = np.searchsorted(day[order], np.arange(n_days + 1))
    n_leaders = len(np.unique(leader_id))
    logs: dict[str, Int32s | Ints] = {
        "observed": leader_id[order],
        "baseline": generator_for(seed, "leader baseline").integers(n_leaders, size=len(day)),
        "by_activity": drawn_id[order],
    }
    shares, outcomes = zip(
        *(_slide(day_starts, np.unique(ids, return_inverse=True)[1]) for ids in logs.values()), strict=True
    )
    if not len(shares[0]):
        return None
    return Stability(
        [_overlap(f"S{i + 1}", *(log[:, i] for log in shares)) for i in range(3)],
        [row for log, counts in zip(logs, outcomes, strict=True) for row in _predictions(log, counts)],
    )
