"""Fits the factors to the calls, and gives the chance of each gap.

The likelihood is that of a Poisson process whose rate is the factors' product: each call adds ln rate, less
the rate's integral since the call before. The silence after a day's last call counts too. With the other
factors held, a ratio's estimate is (calls + strength) / (calls expected + strength), which shrinks it to 1.
"""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.context.cells import Cells
from calltide.udf.context.factors import FACTORS, GRIDS, WIDTHS, bounds_for
from calltide.udf.kernels import float_kernel, helper
from calltide.udf.types import Float32s, Floats, Ints

WEAKEST, STRONGEST = 0.3, 1e5
FIRST_STRENGTH = 5.0
FEW_ROWS = 3
CAUTION = 1.5  # A person's days differ, so their calls tell less than as many independent ones would.

# The shared ratios that stay 1: each factor's usual row, and the column for an unknown or distant hang-up.
IS_FIXED = np.zeros(bounds_for(0)[-1], bool)
for _factor, _start, _width in zip(FACTORS, bounds_for(0), WIDTHS, strict=False):
    if _factor.usual is not None:
        IS_FIXED[_start + _factor.usual * _width :][:_width] = True
    IS_FIXED[_start + _width - 1 : _start + _width] |= _factor.name == "hang_up"


class Model(NamedTuple):
    ratios: Floats
    strengths: Floats  # Per factor and column: the calls' worth of belief that its ratios are 1.


@float_kernel
def scale(cells: Cells, wanted: Ints, factors: Ints, ratios: Floats, values: Float32s) -> None:
    """Multiply the values in the cells of the calls `wanted` by the `factors`."""
    table = ratios.astype(np.float32)
    for f in factors:
        columns = cells.columns[GRIDS[f]]
        for i in wanted:
            row = np.uint64(cells.rows[f, i])
            for c in range(np.uint64(cells.first[i]), np.uint64(cells.first[i + 1])):
                values[c] *= table[row + columns[c]]


def blank_model(n_people: int) -> Model:
    strengths = np.full((len(FACTORS), WIDTHS.max()), FIRST_STRENGTH)
    strengths[0] = 1e-3  # Everyone's level.
    return Model(np.ones(bounds_for(n_people)[-1]), strengths)


@helper
def learn_strengths(ratios: Floats, expected: Floats, strengths: Floats) -> None:
    """Make each column's strength the inverse of the variance that its ratios show (MacKay's rule).

    A factor with few rows has one strength for all its columns.
    """
    width = len(strengths)
    stride = width if len(ratios) > FEW_ROWS * width else 1
    for column in range(stride):
        freedom, squares = 1e-9, 1e-9 / FIRST_STRENGTH
        for k in range(column, len(ratios), stride):
            if ratios[k] != 1:
                freedom += expected[k] / (expected[k] + strengths[column] * ratios[k])
                squares += math.log(ratios[k]) ** 2
        for other in range(column, width, stride):
            strengths[other] = min(max(CAUTION * freedom / squares, WEAKEST), STRONGEST)


@float_kernel
def backfit(
    cells: Cells, rates: Float32s, used: Ints, factors: Ints, model: Model, sweeps: int, learns: bool
) -> Floats:
    """Update `factors` in turn, and if it `learns` their strengths, from the calls `used`.

    `rates` are the model's at the start. Returns the calls expected under each ratio.
    """
    ratios, strengths = model
    expected, seen = np.zeros(len(ratios)), np.zeros(len(ratios))
    steps, calls = np.ones(len(ratios), np.float32), np.empty(len(rates), np.float32)
    for i in used:
        for c in range(cells.first[i], cells.last[i]):
            calls[c] = rates[c] * cells.width_s[c]
        calls[cells.last[i]] = rates[cells.last[i]] * cells.waited_s[i]
        for f in factors:
            seen[cells.rows[f, i] + cells.columns[GRIDS[f], cells.last[i]]] += cells.gap_s[i] >= 0
    parts = np.empty((4, len(ratios)))  # Of each sum, so that an addition need not wait for the one before.
    before = factors[-1]
    for sweep in range(sweeps):
        for f in factors:
            low, high = cells.bounds[f], cells.bounds[f + 1]
            for k in range(low, high):
                parts[0, k] = parts[1, k] = parts[2, k] = parts[3, k] = 0
            columns, stepped = cells.columns[GRIDS[f]], cells.columns[GRIDS[before]]
            for i in used:  # One pass applies the last factor's step, and adds up for this one.
                row, stepped_row = np.uint64(cells.rows[f, i]), np.uint64(cells.rows[before, i])
                for c in range(np.uint64(cells.first[i]), np.uint64(cells.last[i] + 1)):
                    calls[c] *= steps[stepped_row + stepped[c]]
                    parts[c & np.uint64(3), row + columns[c]] += calls[c]
            for k in range(low, high):
                expected[k] = parts[0, k] + parts[1, k] + parts[2, k] + parts[3, k]
                strength, is_free = strengths[f, (k - low) % WIDTHS[f]], k >= len(IS_FIXED) or not IS_FIXED[k]
                steps[k] = (seen[k] + strength) / (expected[k] + strength * ratios[k]) if is_free else 1.0
                ratios[k], expected[k] = ratios[k] * steps[k], expected[k] * steps[k]
            if learns and f and sweep:
                learn_strengths(ratios[low:high], expected[low:high], strengths[f, : WIDTHS[f]])
            before = f
    return expected


@float_kernel
def gap_chances(cells: Cells, rates: Float32s, wanted: Ints) -> tuple[Floats, Floats]:
    """The chances of a shorter gap and of this very one, given that another call came that day."""
    under, at = np.empty(len(wanted)), np.empty(len(wanted))
    for n, i in enumerate(wanted):
        last, tick, integral, reached = cells.last[i], cells.tick_s[i], 0.0, 0.0
        for c in range(cells.first[i], cells.first[i + 1]):
            if c == last:
                reached = integral + rates[c] * max(cells.waited_s[i] - tick / 2, 0.0)
            integral += rates[c] * cells.width_s[c]
        comes = -math.expm1(-integral)
        under[n] = -math.expm1(-reached) / comes
        at[n] = (
            math.exp(-reached) * -math.expm1(-rates[last] * (tick if cells.gap_s[i] else tick / 2)) / comes
        )
    return under, at


def rates_of(cells: Cells, wanted: Ints, factors: Ints, model: Model) -> Float32s:
    """Calls a second in each cell of the calls `wanted`."""
    rates = np.ones(len(cells.width_s), np.float32)
    scale(cells, wanted, factors, model.ratios, rates)
    return rates
