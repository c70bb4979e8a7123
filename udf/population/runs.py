"""Lengths of one caller's runs of high and low activity, and what a memoryless caller would show."""

from typing import NamedTuple

import numpy as np
from numba import njit

from calltide.udf.types import Bools, Floats, Ints

NEGLIGIBLE_RUNS = 1e-4


class Runs(NamedTuple):
    """Parallel lists, with an entry per threshold (numbered from 1), kind of run and length."""

    threshold: Ints
    is_high: Bools
    length: Ints
    n_runs: Ints
    n_memoryless: Floats


def count_runs(gaps: Floats, day_sizes: Ints, lone_days: int, thresholds: Floats) -> Runs:
    """Count e_h and e_l at each threshold. `lone_days` had one call, so no gap and one low run of 1."""
    if day_sizes.sum() != len(gaps) or day_sizes.min(initial=0) < 0:
        raise ValueError("day_sizes must be counts that add up to the number of gaps")
    longest = int(day_sizes.max(initial=0)) + 1
    observed = np.zeros((len(thresholds), 2, longest + 1), np.int64)
    expected = np.zeros(observed.shape)
    _tally(gaps, day_sizes, thresholds, observed, expected)
    observed[:, 0, 1] += lone_days
    kept = threshold, is_high, length = np.nonzero(observed + expected)
    return Runs(threshold + 1, is_high.astype(bool), length, observed[kept], expected[kept])


@njit(cache=True, nogil=True)
def _tally(gaps: Floats, day_sizes: Ints, thresholds: Floats, observed: Ints, expected: Floats) -> None:
    """Fill counts indexed by threshold, activity (1 is high) and length. Only high runs are expected."""
    starts = np.empty(observed.shape[2] + 1, np.int64)  # The calls of a day at which a run starts.
    for row, threshold in enumerate(thresholds):
        rooms = np.zeros(observed.shape[2], np.int64)
        continued = ended = offset = 0
        for size in day_sizes:
            starts[0], n_runs, was_high = 0, 1, False
            for call in range(1, size + 1):
                is_high = gaps[offset + call - 1] <= threshold
                starts[n_runs] = call
                n_runs += is_high != was_high
                continued += is_high & was_high
                was_high = is_high
            starts[n_runs] = size + 1
            for run in range(n_runs):  # Runs alternate, from the low one that opens the day.
                observed[row, run & 1, starts[run + 1] - starts[run]] += 1
                rooms[size + 1 - starts[run]] += run & 1
            ended += (n_runs - 1) // 2
            offset += size
        _expect_memoryless(rooms, continued, ended, expected[row, 1])


@njit(cache=True, nogil=True, inline="always")
def _expect_memoryless(rooms: Ints, continued: int, ended: int, expected: Floats) -> None:
    """The mean, over all simulations, of the counts of a caller who goes on with a fixed probability p.

    `rooms[r]` runs start with r calls left in their day. Such a run reaches length k <= r with
    probability p ** (k - 1). That power is estimated as a draw without replacement from the times
    that a run continued or ended, since a power of the estimated p would be too large.
    """
    able, reach = rooms.sum(), 1.0
    for length in range(1, len(rooms)):
        if able * reach < NEGLIGIBLE_RUNS:
            break
        left = continued - (length - 1)
        go_on = left / (left + ended) if left > 0 else 0.0
        expected[length] = reach * (able - (able - rooms[length]) * go_on)
        able -= rooms[length]
        reach *= go_on
