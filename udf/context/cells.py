"""Cuts the time from each call to the end of its day into cells, within which no factor changes."""

from typing import NamedTuple

import numpy as np

from calltide.udf.context.factors import (
    COLUMNS,
    FACTORS,
    FOLDS,
    HANG_UP_EDGES,
    LAG_EDGES,
    WIDTHS,
    Calls,
    Grid,
    bounds_for,
)
from calltide.udf.kernels import float_kernel
from calltide.udf.types import Bytes, Float32s, Floats, Int32s, Ints

_LAG_ENDS, _HANG_UP_ENDS = (np.append(edges, np.inf) for edges in (LAG_EDGES, HANG_UP_EDGES))
MOST_CELLS = len(_LAG_ENDS) + len(_HANG_UP_ENDS) + 28  # A day has up to 25 hours, and two parts of one.

# For each grid, the measured one that it follows, and its column for each of that one's.
_FOLDS = [FOLDS.get(grid, (grid, np.arange(len(COLUMNS[grid])))) for grid in Grid]
MEASURE_OF = tuple(int(measured) for measured, _ in _FOLDS)
COLUMN_OF = np.array([np.resize(fold, WIDTHS.max()) for _, fold in _FOLDS], np.uint8)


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
    width_s, columns = (
        np.empty(n * MOST_CELLS, np.float32),
        np.empty((len(COLUMN_OF), n * MOST_CELLS), np.uint8),
    )
    for i in range(n):
        tick, is_last = tick_s[i], np.isnan(gap_s[i])
        end, per_tick = max(left_s[i] - tick / 2, tick / 4 if is_last else gap_s[i] + tick / 4), 1 / tick
        talk, hour = duration_s[i] if duration_s[i] >= 0 else -1e9, int(time_s[i] / 3600)
        first[i], start, inside, lag, hang_up = cell, 0.0, tick / 4, 0, 0
        lag_end, hang_up_end, hour_end = _LAG_ENDS[0], talk, 3600.0 * (hour + 1) - time_s[i]
        while start < end:
            while lag_end <= inside:
                lag, lag_end = lag + 1, _LAG_ENDS[lag + 1]
            while hang_up_end <= inside:
                hang_up, hang_up_end = hang_up + 1, talk + _HANG_UP_ENDS[hang_up + 1]
            while hour_end <= inside:
                hour, hour_end = hour + 1, hour_end + 3600
            # Times in several zones can make a day of any length.
            edge = min(lag_end, hang_up_end, hour_end) if cell + 1 < first[i] + MOST_CELLS else end + tick
            stop = (np.ceil(max(min(edge, end), inside) * per_tick) - 0.5) * tick
            if is_last or start <= gap_s[i]:
                last[i], waited_s[i] = cell, stop - start if is_last else max(gap_s[i] - start, tick / 4)
            width_s[cell], measured = stop - start, (lag, hang_up, hour % 24)
            for grid in range(len(COLUMN_OF)):
                columns[grid, cell] = COLUMN_OF[grid, measured[MEASURE_OF[grid]]]
            start, inside, cell = stop, stop + 0.51 * tick, cell + 1  # Just past the middle of a tick.
            if edge >= end:
                break
    first[n] = cell
    return first, last, waited_s, width_s[:cell], columns


def cells_of(calls: Calls, tick_s: Floats, person: Ints) -> Cells:
    """Each call has its clock's tick and its `person`, who are numbered from 0."""
    gap_s = np.rint(calls.gap_s / tick_s) * tick_s
    first, last, waited_s, width_s, columns = _cut(
        gap_s, tick_s, calls.time_s, np.nan_to_num(calls.left_s), calls.duration_s
    )
    bounds, rows = bounds_for(int(person[-1]) + 1), np.zeros((len(FACTORS), len(person)), np.int32)
    for row, factor in zip(rows, FACTORS, strict=True):
        row[:] = person if factor.is_personal else factor.rows_of(calls) if factor.covariate else 0
    rows = (rows * WIDTHS[:, None] + bounds[:-1, None]).astype(np.int32)
    return Cells(gap_s, tick_s, first, last, waited_s, width_s, columns, rows, bounds)
