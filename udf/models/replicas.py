"""Simulates a hidden Markov model, and gives the areas of refitted replicas."""

import math

import numpy as np

from calltide.udf.models.area import area_between
from calltide.udf.models.climbing import climb, mix
from calltide.udf.models.lanes import (
    WIDTH,
    Lanes,
    exp,
    floor,
    helper,
    if_less,
    inlined,
    kernel,
    load,
    log,
    splat,
    store,
    uniform,
)
from calltide.udf.models.laws import EXPONENTIAL, FAMILY, LOCATION, MOVES, SHAPE
from calltide.udf.models.marginal import model_survival
from calltide.udf.models.sheet import EXCESS, OPENS_DAY, Sheet, count_from, in_call_order, new_sheet, settle
from calltide.udf.types import Float32s, Floats, Ints

DRAWS_PER_GAP = 4


@helper
def draw_states(sheet: Sheet, model: Floats, key: int) -> None:
    """Put each gap's state in `scratch[:, 0]`.

    Lanes rerun on the same random numbers until each starts from the state that its neighbour ends in.
    """
    gaps, bounds, states = sheet.gaps, sheet.moves, sheet.scratch
    steps, n_states = len(gaps), len(model) - 1
    for i in range(n_states + 1):
        bound = 0.0
        for j in range(n_states):
            bound += math.exp(model[i, MOVES + j])
            store(bounds, i, j, splat(bound))
    store(states, 0, 1, splat(0))
    is_settled = False
    while not is_settled:
        state = load(states, 0, 1)
        for t in range(steps):
            before, chance = if_less(0, load(gaps, t, OPENS_DAY), n_states, state), uniform(key + t * WIDTH)
            state = splat(0)
            for j in range(n_states - 1):
                limit = load(bounds, 0, j)
                for i in range(1, n_states + 1):
                    limit = if_less(before, i, limit, load(bounds, i, j))
                state = if_less(chance, limit, state, state + 1)
            store(states, t, 0, state)
        is_settled = True
        for lane in range(1, WIDTH):
            is_settled &= states[0, 1, lane] == states[steps - 1, 0, lane - 1]
            states[0, 1, lane] = states[steps - 1, 0, lane - 1]


@inlined
def to_normal(exponential: Lanes, chance: Lanes) -> Lanes:
    """Box and Muller's transform, with the sine as its Taylor series on half a turn."""
    x = (chance - 0.5) * math.pi
    sine = x * (1 - x * x * (1 / 6 - x * x * (1 / 120 - x * x * (1 / 5040 - x * x * (1 / 362880)))))
    return exp(0.5 * log(2 * exponential + 1e-20)) * sine


@helper
def draw(sheet: Sheet, model: Floats, key: int) -> None:
    """Put gaps from `model` in EXCESS, as a clock with whole ticks would record them."""
    gaps, states = sheet.gaps, sheet.scratch
    steps, size = len(gaps), len(gaps) * WIDTH
    draw_states(sheet, model, key)
    for t in range(steps):
        store(sheet.ratio, t, 0, 0 - log(uniform(key + size + t * WIDTH)))
    for j in range(len(model) - 1):
        location, shape = model[j, LOCATION], model[j, SHAPE]
        is_exponential = model[j, FAMILY] == EXPONENTIAL
        scale = math.exp(location if is_exponential else shape)
        for t in range(steps):
            if is_exponential:
                gap = shape + scale * load(sheet.ratio, t, 0)
            else:
                normal = to_normal(load(sheet.ratio, t, 0), uniform(key + 2 * size + t * WIDTH))
                gap = exp(if_less(location + scale * normal, -60, -60, location + scale * normal))
            store(states, t, 1, if_less(load(states, t, 0), j, load(states, t, 1), gap))
    clock = uniform(key + 3 * size)
    for t in range(steps):
        clock += load(states, t, 1)
        store(gaps, t, EXCESS, if_less(load(gaps, t, EXCESS), 0, -1, floor(clock)))
        clock = clock - floor(clock)


@kernel
def _draw_table(model: Floats, day_sizes: Ints, key: int) -> Float32s:
    sheet = new_sheet(day_sizes, len(model) - 1)
    draw(sheet, model, key)
    return sheet.gaps


def draw_gaps(model: Floats, day_sizes: Ints, key: int) -> Floats:
    """Gaps in ticks, in call order, for days that each have at least one. `key` is below 2**62."""
    return in_call_order(_draw_table(model, day_sizes, key), day_sizes.sum())[EXCESS].astype(np.float64)


@kernel
def replica_areas(
    model: Floats,
    day_sizes: Ints,
    pooling: float,
    tolerance: float,
    points: Floats,
    widths: Floats,
    count: int,
    key: int,
) -> Floats:
    """The area between each of `count` replicas and its own fit, which starts from `model`."""
    sheet, refit = new_sheet(day_sizes, len(model) - 1), np.empty(model.shape)
    areas, observed = np.empty(count), np.empty(len(points))
    for replica in range(count):
        draw(sheet, model, key + replica * DRAWS_PER_GAP * len(sheet.gaps) * WIDTH)
        settle(sheet, 0.0)
        mix(model, model, 0.0, refit)
        climb(sheet, day_sizes, refit, pooling, tolerance)
        n = count_from(sheet, 0.0)
        for i in range(len(points)):
            observed[i] = count_from(sheet, points[i]) / n
        areas[replica] = area_between(observed, model_survival(refit, day_sizes, points), widths)
    return areas
