"""Lengths of one caller's runs of high and low activity, and what a memoryless caller would show."""

from typing import NamedTuple

import numpy as np

from calltide.udf.kernels import kernel
from calltide.udf.types import Bools, Floats, Ints

NEGLIGIBLE_RUNS = 1e-3
REACH = 25  # Runs of so many times the busiest day's calls are negligible.


class Runs(NamedTuple):
    """Parallel lists, with an entry per threshold (numbered from 1), kind of run and length."""

    threshold: Ints
    is_high: Bools
    length: Ints
    n_runs: Ints
    n_memoryless: Floats
    n_reshuffled: Floats


def count_runs(labels: list[Bools], day_sizes: Ints, lone_days: int) -> Runs:
    """Count e_h and e_l from which gaps are high activity at each threshold.

    `lone_days` had one call, so no gap and one low run of 1.
    """
    are_high = np.array(labels)
    n_thresholds, n_gaps = are_high.shape
    if day_sizes.sum() != n_gaps or day_sizes.min(initial=0) < 0:
        raise ValueError("day_sizes must be counts that add up to the number of gaps")
    shape = n_thresholds, 2, min(REACH * int(day_sizes.max(initial=0)), n_gaps) + 2
    observed, memoryless, reshuffled = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
    _tally(are_high, day_sizes, observed, memoryless, reshuffled)
    observed[:, 0, 1] += lone_days
    kept = threshold, is_high, length = np.nonzero(observed + memoryless + reshuffled)
    return Runs(threshold + 1, is_high == 1, length, observed[kept], memoryless[kept], reshuffled[kept])


@kernel
def _tally(are_high: Bools, day_sizes: Ints, observed: Ints, memoryless: Floats, reshuffled: Floats) -> None:
    """Fill counts indexed by threshold, activity (1 is high) and length. Only high runs are expected."""
    starts = np.empty(observed.shape[2] + 1, np.int64)  # The calls of a day at which a run starts.
    for row in range(len(are_high)):
        all_runs = all_high = offset = 0
        for size in day_sizes:
            starts[0], n_runs, n_high, was_high = 0, 1, 0, False
            for call in range(1, size + 1):
                is_high = are_high[row, offset + call - 1]
                starts[n_runs] = call
                n_runs += is_high != was_high
                n_high += is_high
                was_high = is_high
            starts[n_runs] = size + 1
            for run in range(n_runs):  # Runs alternate, from the low one that opens the day.
                observed[row, run & 1, starts[run + 1] - starts[run]] += 1
            _expect_splits(n_runs // 2, n_high, reshuffled[row, 1])
            all_runs, all_high, offset = all_runs + n_runs // 2, all_high + n_high, offset + size
        _expect_splits(all_runs, all_high, memoryless[row, 1])


@kernel
def _expect_splits(n_runs: int, n_calls: int, expected: Floats) -> None:
    """Add the mean counts by length over all ways to split `n_calls` into `n_runs` runs.

    Geometric lengths make all splits equally likely, whatever their rate. So this is the unbiased estimate
    of a geometric law, whose tail is too heavy if its rate is estimated first.
    """
    alive = float(n_runs)
    for length in range(1, len(expected)):
        if alive <= NEGLIGIBLE_RUNS:
            break
        spare = n_calls - n_runs - (length - 1)
        go_on = spare / (spare + n_runs - 1) if spare > 0 else 0.0
        expected[length] += alive * (1 - go_on)
        alive *= go_on
