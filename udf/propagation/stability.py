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


def _overlap(name: str, observed: Floats, baseline: Floats) -> Overlap:
    from scipy.stats import wilcoxon

    differences = (observed - baseline)[observed != baseline]
    p_value = wilcoxon(differences).pvalue if len(differences) else 1.0
    return Overlap(
        name, len(observed), observed.mean(), observed.std(), baseline.mean(), baseline.std(), p_value
    )


def measure_stability(day: Int32s, leader_id: Int32s, n_days: int, seed: int) -> Stability | None:
    """From the day (0 is the log's first) and the leader of each RPI that has one.

    The baseline keeps each day's number of led RPIs and draws their leaders uniformly from all who ever led.
    """
    order = np.argsort(day)
    pool, leader = np.unique(leader_id[order], return_inverse=True)
    day_starts = np.searchsorted(day[order], np.arange(n_days + 1))
    observed, observed_outcomes = _slide(day_starts, leader)
    if not len(observed):
        return None
    drawn = generator_for(seed, "leader baseline").integers(len(pool), size=len(leader))
    baseline, baseline_outcomes = _slide(day_starts, drawn)
    return Stability(
        [_overlap(f"S{i + 1}", observed[:, i], baseline[:, i]) for i in range(3)],
        _predictions("observed", observed_outcomes) + _predictions("baseline", baseline_outcomes),
    )
