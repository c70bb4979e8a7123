"""Fits the factors to the calls, and gives the chance of each gap.

The likelihood is that of a Poisson process whose rate is the factors' product: each call adds ln rate, less
the rate's integral since the call before. The silence after a day's last call counts too. With the other
factors held, a ratio's estimate is (calls + strength) / (calls expected + strength), which shrinks it to 1.
"""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.context.cells import Cells
from calltide.udf.context.factors import AXES, FACTORS, WIDTHS, bounds_for
from calltide.udf.kernels import allocator, float_kernel, helper, inlined
from calltide.udf.simd import WIDTH, Vector, allocate, load, splat, store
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


@helper
def spread(cells: Cells, f: int, values: Floats, table: Float32s) -> None:
    """Put the values of factor f's ratios in its rows of `table`, along its axis."""
    for row in range(cells.first_rows[f], cells.first_rows[f + 1]):
        for column in range(WIDTH):
            table[row, 0, column] = values[cells.places[row, column]]


@inlined
def product_of(cells: Cells, i: int, factors: Ints, table: Float32s) -> Vector:
    """The product of call i's rows of `factors`, which lie along one axis."""
    product = splat(1)
    for k in range(len(factors)):
        product = product * load(table, cells.rows[i, np.uint64(factors[k])], 0)
    return product


@allocator
def vectors(rows: int, columns: int = 1) -> Float32s:
    return allocate(np.int64(rows), np.int64(columns), 0.0)


def scale(cells: Cells, wanted: Ints, factors: Ints, ratios: Floats, values: Float32s) -> None:
    """Multiply the values in the cells of the calls `wanted` by the `factors`."""
    _scale(cells, wanted, tuple(factors[AXES[factors] == axis] for axis in range(3)), ratios, values)


@float_kernel
def _scale(cells: Cells, wanted: Ints, by_axis: tuple[Ints, ...], ratios: Floats, values: Float32s) -> None:
    table, products, columns = vectors(len(cells.places)), vectors(1, 3), cells.columns
    lags, hang_ups, hours = by_axis
    for f in range(len(AXES)):
        spread(cells, f, ratios, table)
    for i in wanted:
        store(products, 0, 0, product_of(cells, i, lags, table))
        store(products, 0, 1, product_of(cells, i, hang_ups, table))
        store(products, 0, 2, product_of(cells, i, hours, table))
        for c in range(np.uint64(cells.first[i]), np.uint64(cells.first[i + 1])):
            values[c] *= (
                products[0, 0, columns[0, c]] * products[0, 1, columns[1, c]] * products[0, 2, columns[2, c]]
            )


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


@helper
def turn(
    cells: Cells,
    used: Ints,
    stepped: Ints,
    steps: Float32s,
    f: int,
    calls: Float32s,
    along: Float32s,
    parts: Float32s,
) -> None:
    """Apply the `steps` of the factors `stepped` to the cells' `calls`, and add them up `along` f's axis."""
    before, columns = cells.columns[AXES[stepped[-1]]], cells.columns[AXES[f]]
    for n in range(len(used)):
        i = used[n]
        store(parts, 1, 0, product_of(cells, i, stepped, steps))
        for part in range(4):  # So that an addition need not wait for the one before.
            store(parts, 0, part, splat(0))
        for c in range(np.uint64(cells.first[i]), np.uint64(cells.last[i] + 1)):
            calls[c] *= parts[1, 0, before[c]]
            parts[0, c & np.uint64(3), columns[c]] += calls[c]
        store(along, n, 0, (load(parts, 0, 0) + load(parts, 0, 1)) + (load(parts, 0, 2) + load(parts, 0, 3)))


@float_kernel
def backfit(
    cells: Cells, rates: Float32s, used: Ints, factors: Ints, model: Model, sweeps: int, learns: bool
) -> Floats:
    """Update `factors` in turn, and if it `learns` their strengths, from the calls `used`.

    `rates` are the model's at the start. Returns the calls expected under each ratio. The cells are gone
    through only when the axis changes. Until then, one vector stands for all those of a call.
    """
    ratios, strengths = model
    expected, seen, step = np.zeros(len(ratios)), np.zeros(len(ratios)), np.ones(len(ratios))
    calls, along, parts = np.empty(len(rates), np.float32), vectors(len(used)), vectors(2, 4)
    steps, sums = vectors(len(cells.places)), vectors(len(cells.places))
    for i in used:
        for c in range(np.uint64(cells.first[i]), np.uint64(cells.last[i])):
            calls[c] = rates[c] * cells.width_s[c]
        calls[cells.last[i]] = rates[cells.last[i]] * cells.waited_s[i]
        for f in factors:
            seen[cells.places[cells.rows[i, f], cells.columns[AXES[f], cells.last[i]]]] += cells.gap_s[i] >= 0
    stepped, n_stepped = np.empty(sweeps * len(factors) + 1, np.int64), 1  # Since the last turn.
    stepped[0] = factors[-1]
    spread(cells, factors[-1], step, steps)
    for sweep in range(sweeps):
        for f in factors:
            before, low, high = stepped[n_stepped - 1], cells.bounds[f], cells.bounds[f + 1]
            turns = AXES[f] != AXES[before] or (f == factors[0] and not sweep)
            if turns:
                turn(cells, used, stepped[:n_stepped], steps, f, calls, along, parts)
                n_stepped = 0
            for n, i in enumerate(used):  # One pass applies the last factor's step, and adds up for this one.
                if not turns:
                    store(along, n, 0, load(along, n, 0) * load(steps, cells.rows[i, before], 0))
                store(sums, cells.rows[i, f], 0, load(sums, cells.rows[i, f], 0) + load(along, n, 0))
            for k in range(low, high):
                expected[k] = 0
            for row in range(cells.first_rows[f], cells.first_rows[f + 1]):
                for column in range(WIDTH):
                    expected[cells.places[row, column]] += sums[row, 0, column]
                store(sums, row, 0, splat(0))
            for k in range(low, high):
                strength, is_free = strengths[f, (k - low) % WIDTHS[f]], k >= len(IS_FIXED) or not IS_FIXED[k]
                step[k] = (seen[k] + strength) / (expected[k] + strength * ratios[k]) if is_free else 1.0
                ratios[k], expected[k] = ratios[k] * step[k], expected[k] * step[k]
            spread(cells, f, step, steps)
            stepped[n_stepped], n_stepped = f, n_stepped + 1
            if learns and f and sweep:
                learn_strengths(ratios[low:high], expected[low:high], strengths[f, : WIDTHS[f]])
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
