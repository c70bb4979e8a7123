"""Cuts the time from each call to the end of its day into cells, within which no factor changes."""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.context.factors import (
    FACTORS,
    HANG_UP_EDGES,
    LAG_EDGES,
    N_SHARED,
    Calls,
    bounds_for,
    first_rows,
    places_for,
)
from calltide.udf.kernels import float_kernel, inlined
from calltide.udf.types import Bytes, Float32s, Floats, Int32s, Ints

_LAG_ENDS, _HANG_UP_ENDS = (np.append(edges, np.inf) for edges in (LAG_EDGES, HANG_UP_EDGES))
MOST_HOURS = 28  # A day has up to 25 hours, and two parts of one. Times in several zones can make any length.
MOST_CELLS = len(_LAG_ENDS) + len(_HANG_UP_ENDS) + MOST_HOURS
_HOUR_ENDS = np.append(3600.0 * np.arange(1, MOST_HOURS), np.inf)
_N_EDGES = np.array([len(factor.edges) for factor in FACTORS])
_EDGES = np.array([np.resize(factor.edges, _N_EDGES.max()) for factor in FACTORS], np.float64)


class Cells(NamedTuple):
    """A call's cells are those from `first[call]` to before `first[call + 1]`."""

    gap_s: Floats  # Per call, in whole ticks. NaN for the day's last.
    tick_s: Floats
    first: Ints
    last: Ints  # Per call: the cell in which the next call came, or the day ended.
    waited_s: Floats  # Per call: the time spent in that cell.
    width_s: Float32s  # Per cell.
    columns: Bytes  # Per axis and cell.
    rows: Int32s  # Per call and factor.
    first_rows: Ints  # Per factor: where its rows start.
    places: Ints  # Per row and column: which ratio applies.
    bounds: Ints  # Per factor: where its ratios start.


@inlined
def _in_ticks(ends_s: Floats, offset_s: float, tick_s: float, ticks: Ints) -> None:
    """For each end, the first tick that is past it. Tick 0 is only half as long, and stands at its middle."""
    for k in range(len(ends_s)):
        end = (ends_s[k] + offset_s) * (1 / tick_s)
        ticks[k] = np.ceil(min(end, 1e18) - 0.01) if end > 0.25 else 0


@float_kernel
def _cut(
    gap_s: Floats, tick_s: Floats, time_s: Floats, left_s: Floats, duration_s: Floats
) -> tuple[Ints, Ints, Floats, Float32s, Bytes]:
    """A gap of k ticks stands for k - 1/2 to k + 1/2 ticks, so cells end half-way between ticks."""
    n, cell = len(gap_s), 0
    first, last, waited_s = np.empty(n + 1, np.int64), np.empty(n, np.int64), np.empty(n)
    width_s, columns = np.empty(n * MOST_CELLS, np.float32), np.empty((3, n * MOST_CELLS), np.uint8)
    lag_ends, hang_up_ends = np.empty(len(_LAG_ENDS), np.int64), np.empty(len(_HANG_UP_ENDS), np.int64)
    hour_ends = np.empty(MOST_HOURS, np.int64)
    for i in range(n):
        tick, is_last, first_hour = tick_s[i], np.isnan(gap_s[i]), int(time_s[i] / 3600)
        end = math.ceil(max(left_s[i] - tick / 2, tick / 4 if is_last else gap_s[i] + tick / 4) / tick)
        came = end if is_last else round(gap_s[i] / tick)
        _in_ticks(_LAG_ENDS, 0.0, tick, lag_ends)
        _in_ticks(_HANG_UP_ENDS, duration_s[i] if duration_s[i] >= 0 else -1e9, tick, hang_up_ends)
        _in_ticks(_HOUR_ENDS, 3600.0 * first_hour - time_s[i], tick, hour_ends)
        first[i], start, lag, hang_up, hours, last_cell, last_start = cell, 0, 0, 0, 0, cell, 0
        while start < end:  # A merge of the three lists, with no branch to mispredict.
            lag_end, hang_up_end = lag_ends[np.uint64(lag)], hang_up_ends[np.uint64(hang_up)]
            hour_end, c = hour_ends[np.uint64(hours)], np.uint64(cell)
            stop = min(min(lag_end, hang_up_end), min(hour_end, end))
            width_s[c] = (stop - max(start, 0.5)) * tick
            columns[0, c], columns[1, c] = lag, hang_up
            columns[2, c] = np.uint32(first_hour + hours) % np.uint32(24)
            if start <= came:
                last_cell, last_start = cell, start
            lag += lag_end == stop
            hang_up += hang_up_end == stop
            hours += hour_end == stop
            cell, start = cell + (stop > start), stop
        last[i] = last_cell
        waited = width_s[last_cell] if is_last else tick * (came - max(last_start - 0.5, 0))
        waited_s[i] = max(waited, tick / 4)
    first[n] = cell
    return first, last, waited_s, width_s[:cell], columns


@float_kernel
def _rows(covariates: Floats, person: Ints, starts: Ints) -> Int32s:
    """NaN is beyond every edge, so it has the last row, or shares it with the longest times."""
    rows, row = np.empty((len(person), len(_EDGES)), np.int32), np.empty(len(person), np.int32)
    for f, values in enumerate(covariates):
        for i in range(len(row)):
            row[i] = starts[f] + person[i] * (f >= N_SHARED)
        for edge in _EDGES[f, : _N_EDGES[f]]:
            for i in range(len(row)):
                row[i] += not values[i] < edge
        for i in range(len(row)):
            rows[i, f] = row[i]
    return rows


def cells_of(calls: Calls, tick_s: Floats, person: Ints) -> Cells:
    """Each call has its clock's tick and its `person`, who are numbered from 0."""
    gap_s = np.rint(calls.gap_s / tick_s) * tick_s
    first, last, waited_s, width_s, columns = _cut(
        gap_s, tick_s, calls.time_s, np.nan_to_num(calls.left_s), calls.duration_s
    )
    n_people = int(person[-1]) + 1
    covariates = np.array([getattr(calls, factor.covariate or "time_s") for factor in FACTORS], np.float64)
    rows = _rows(covariates, person, first_rows(n_people))
    layout = first_rows(n_people), places_for(n_people), bounds_for(n_people)
    return Cells(gap_s, tick_s, first, last, waited_s, width_s, columns, rows, *layout)
