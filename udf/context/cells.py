"""Cuts the time from each call to the end of its day into cells, within which no factor changes."""

from typing import NamedTuple

import numpy as np

from calltide.udf.context.factors import (
    FACTORS,
    FOLDS,
    HANG_UP_EDGES,
    LAG_EDGES,
    WIDTHS,
    Calls,
    bounds_for,
)
from calltide.udf.kernels import float_kernel
from calltide.udf.types import Bytes, Float32s, Floats, Int32s, Ints

_LAG_ENDS, _HANG_UP_ENDS = (np.append(edges, np.inf) for edges in (LAG_EDGES, HANG_UP_EDGES))
MOST_CELLS = len(_LAG_ENDS) + len(_HANG_UP_ENDS) + 28  # A day has up to 25 hours, and two parts of one.


class Cells(NamedTuple):
    """A call's cells are those from `first[call]` to before `first[call + 1]`."""

    gap_s: Floats  # Per call, in whole ticks. NaN for the day's last.
    tick_s: Floats
    first: Ints
    last: Ints  # Per call: the cell in which the next call came, or the day ended.
    waited_s: Floats  # Per call: the time spent in that cell.
    width_s: Float32s  # Per cell.
    columns: Bytes  # Per grid and cell.
    rows: Int32s  # Per factor and call: where the call's row starts among the ratios.
    bounds: Ints  # Per factor: where its ratios start.


@float_kernel
def _cut(
    gap_s: Floats, tick_s: Floats, time_s: Floats, left_s: Floats, duration_s: Floats
) -> tuple[Ints, Ints, Floats, Float32s, Bytes]:
    """A gap of k ticks stands for k - 1/2 to k + 1/2 ticks, so cells end half-way between ticks."""
    n, cell = len(gap_s), 0
    first, last, waited_s = np.empty(n + 1, np.int64), np.empty(n, np.int64), np.empty(n)
    width_s, columns = np.empty(n * MOST_CELLS, np.float32), np.empty((3, n * MOST_CELLS), np.uint8)
    for i in range(n):
        tick, is_last = tick_s[i], np.isnan(gap_s[i])
        end = max(left_s[i] - tick / 2, tick / 4 if is_last else gap_s[i] + tick / 4)
        talk = duration_s[i] if duration_s[i] >= 0 else -np.inf
        first[i], start, lag, hang_up = cell, 0.0, 0, 0
        while start < end:
            inside = start + 0.51 * tick if start else tick / 4  # Just past the middle of the first tick.
            while _LAG_ENDS[lag] <= inside:
                lag += 1
            while talk + _HANG_UP_ENDS[hang_up] <= inside and hang_up + 1 < len(_HANG_UP_ENDS):
                hang_up += 1
            hour = int((time_s[i] + inside) * (1 / 3600))
            stop = min(_LAG_ENDS[lag], 3600.0 * (hour + 1) - time_s[i], end)
            if hang_up + 1 < len(_HANG_UP_ENDS):
                stop = min(stop, talk + _HANG_UP_ENDS[hang_up])
            stop = max((np.ceil(stop / tick) - 0.5) * tick, start + (tick if start else 0.0))
            if cell + 1 == first[i] + MOST_CELLS:  # Times in several zones can make a day of any length.
                stop = max(stop, end)
            if is_last or start <= gap_s[i]:
                last[i], waited_s[i] = cell, stop - start if is_last else max(gap_s[i] - start, tick / 4)
            width_s[cell], columns[0, cell], columns[1, cell], columns[2, cell] = (
                stop - start,
                lag,
                hang_up,
                hour % 24,
            )
            start, cell = stop, cell + 1
    first[n] = cell
    return first, last, waited_s, width_s[:cell], columns[:, :cell]


def cells_of(calls: Calls, tick_s: Floats, person: Ints) -> Cells:
    """Each call has its clock's tick and its `person`, who are numbered from 0."""
    gap_s = np.rint(calls.gap_s / tick_s) * tick_s
    first, last, waited_s, width_s, measured = _cut(
        gap_s, tick_s, calls.time_s, np.nan_to_num(calls.left_s), calls.duration_s
    )
    columns = np.vstack((measured, *(fold.take(measured[grid]) for grid, fold in FOLDS.values())))
    bounds, rows = bounds_for(person[-1] + 1), np.zeros((len(FACTORS), len(person)), np.int32)
    for row, factor in zip(rows, FACTORS, strict=True):
        row[:] = person if factor.is_personal else factor.rows_of(calls) if factor.covariate else 0
    rows = (rows * WIDTHS[:, None] + bounds[:-1, None]).astype(np.int32)
    return Cells(gap_s, tick_s, first, last, waited_s, width_s, columns, rows, bounds)
