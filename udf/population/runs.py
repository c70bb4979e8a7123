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
    n_reshuffled: Floats


def count_runs(gaps: Floats, day_sizes: Ints, lone_days: int, thresholds: Floats) -> Runs:
    """Count e_h and e_l at each threshold. `lone_days` had one call, so no gap and one low run of 1."""
    if day_sizes.sum() != len(gaps) or day_sizes.min(initial=0) < 0:
        raise ValueError("day_sizes must be counts that add up to the number of gaps")
    shape = len(thresholds), 2, int(day_sizes.max(initial=0)) + 2
    observed, memoryless, reshuffled = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
    _tally(gaps, day_sizes, thresholds, observed, memoryless, reshuffled)
    observed[:, 0, 1] += lone_days
    kept = threshold, is_high, length = np.nonzero(observed + memoryless + reshuffled)
    return Runs(threshold + 1, is_high == 1, length, observed[kept], memoryless[kept], reshuffled[kept])


@njit(cache=True, nogil=True)
def _tally(
    gaps: Floats, day_sizes: Ints, thresholds: Floats, observed: Ints, memoryless: Floats, reshuffled: Floats
) -> None:
    """Fill counts indexed by threshold, activity (1 is high) and length. Only high runs are expected."""
    starts = np.empty(observed.shape[2] + 1, np.int64)  # The calls of a day at which a run starts.
    for row, threshold in enumerate(thresholds):
        rooms = np.zeros(observed.shape[2], np.int64)
        continued = ended = offset = 0
        for size in day_sizes:
            starts[0], n_runs, n_high, was_high = 0, 1, 0, False
            for call in range(1, size + 1):
                is_high = gaps[offset + call - 1] <= threshold
                starts[n_runs] = call
                n_runs += is_high != was_high
                n_high += is_high
                was_high = is_high
            starts[n_runs] = size + 1
            for run in range(n_runs):  # Runs alternate, from the low one that opens the day.
                observed[row, run & 1, starts[run + 1] - starts[run]] += 1
                rooms[size + 1 - starts[run]] += run & 1
            _expect_reshuffled(n_runs // 2, n_high, reshuffled[row, 1])
            continued += n_high - n_runs // 2
            ended += (n_runs - 1) // 2
            offset += size
        _expect_memoryless(rooms, continued, ended, memoryless[row, 1])


@njit(cache=True, nogil=True)
def _go_on(length: int, continued: int, ended: int) -> float:
    """The chance that a run outlasts `length`, drawing without replacement from the times that runs did.

    A product of these stands for a power of the true probability. A power of its estimate is too large.
    """
    left = continued - (length - 1)
    return left / (left + ended) if left > 0 else 0.0


@njit(cache=True, nogil=True)
def _expect_memoryless(rooms: Ints, continued: int, ended: int, expected: Floats) -> None:
    """The mean counts over all simulations of a caller who goes on with a fixed probability p.

    `rooms[r]` runs start with r calls left in their day. Such a run reaches length k <= r with
    probability p ** (k - 1).
    """
    able, reach = 0, 1.0
    for count in rooms:
        able += count
    for length in range(1, len(rooms)):
        if able * reach < NEGLIGIBLE_RUNS:
            break
        go_on = _go_on(length, continued, ended)
        expected[length] = reach * (able - (able - rooms[length]) * go_on)
        able -= rooms[length]
        reach *= go_on


@njit(cache=True, nogil=True)
def _expect_reshuffled(n_runs: int, n_calls: int, expected: Floats) -> None:
    """Add the mean counts over all ways to split one day's high calls into its number of runs.

    Without memory these are equally likely, whatever that day's rate.
    """
    length, alive = 1, float(n_runs)
    while alive > NEGLIGIBLE_RUNS:
        go_on = _go_on(length, n_calls - n_runs, n_runs - 1)
        expected[length] += alive * (1 - go_on)
        length, alive = length + 1, alive * go_on
