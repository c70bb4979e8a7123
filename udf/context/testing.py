"""The area test of a person's `context` model, and the test of its process.

Both statistics are built from totals of one residual a gap, which are near normal. They judge the model's
form, so the person's own factors are all but freed from their shrinkage. To first order, such a refit takes
from the residuals R their regression on those factors' scores S, with a slight ridge P. That leaves

    totals = R'1 - R'S (S'S + P)^-1 S'1        covariance = R'R - R'S (S'S + P)^-1 S'R

and replicas are drawn with that covariance, so none needs a refit of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from calltide.udf.context.backfit import gap_chances
from calltide.udf.context.cells import Cells
from calltide.udf.context.factors import AXES, FACTORS, N_SHARED, WIDTHS, Calls
from calltide.udf.gaps.area import AreaTest, Sampler, area_grid, curve_points
from calltide.udf.gaps.checks import TOO_COARSE, is_too_coarse
from calltide.udf.gaps.process import N_MOMENTS, ProcessTest, add_moments, given_covariance
from calltide.udf.kernels import float_kernel
from calltide.udf.seeds import generator_for
from calltide.udf.simd import WIDTH, exp_minus, read, write
from calltide.udf.types import Float32s, Floats, Ints

OWN = np.arange(N_SHARED, len(FACTORS))
N_SCORES = WIDTHS[OWN].sum()
RIDGE = 3.0
POINTS_PER_E_FOLD = 3  # Fewer than other models have, since the covariance costs their square.
MOST_ZEROS = 0.1  # On a coarse clock. The rate is taken to be steady within a tick.


class Tests(NamedTuple):
    area: AreaTest
    process: ProcessTest
    gap_s: Float32s | None = None
    observed: Float32s | None = None
    fitted: Float32s | None = None


@float_kernel
def _put_survival_residuals(
    cells: Cells, rates: Float32s, opening: Ints, points_s: Floats, table: Floats
) -> None:
    """Start each gap's row with whether it outlasts each of the rising points, less the chance of that."""
    falls = np.zeros(len(points_s) + WIDTH, np.float32)  # The integral up to each point, then e**-that - 1.
    for i in opening:
        start, integral, j = 0.0, 0.0, 0
        for c in range(cells.first[i], cells.first[i + 1]):
            while j < len(points_s) and points_s[j] < start + cells.width_s[c]:
                falls[j], j = integral + rates[c] * (points_s[j] - start), j + 1
            start, integral = start + cells.width_s[c], integral + rates[c] * cells.width_s[c]
        for k in range(0, j, WIDTH):
            write(falls, k, exp_minus(0 - read(falls, k), 1.0))
        row, gap_s, per_call = table[i], cells.gap_s[i], -1 / math.expm1(-integral)
        for k in range(j):
            row[k] = (gap_s > points_s[k]) - 1 - falls[k] * per_call


@float_kernel
def _put_scores(cells: Cells, rates: Float32s, offset: int, table: Floats) -> None:
    """Put in each call's row, from column `offset` on, the calls less those expected under each own ratio."""
    places = cells.places[cells.first_rows[N_SHARED] :] + (offset - cells.bounds[N_SHARED])
    for i, last in enumerate(cells.last):
        for c in range(np.uint64(cells.first[i]), np.uint64(last + 1)):
            is_last = c == last
            surplus = (is_last and cells.gap_s[i] >= 0) - rates[c] * (
                cells.waited_s[i] if is_last else cells.width_s[c]
            )
            for own in range(len(OWN)):
                table[i, np.uint64(places[own, cells.columns[AXES[OWN[own]], c]])] += surplus


@float_kernel
def _products(table: Floats) -> Floats:
    """table' table, four rows at a time, added in one order whatever threads the machine has."""
    width = table.shape[1]
    products = np.zeros((width, width))
    for i in range(0, len(table), 4):
        a, b, c, d = table[i], table[i + 1], table[i + 2], table[i + 3]
        for j in range(width):
            line, aj, bj, cj, dj = products[j], a[j], b[j], c[j], d[j]
            if aj or bj or cj or dj:
                for k in range(min((j | 15) + 1, width)):  # Up to the diagonal, in whole vectors.
                    line[k] += (aj * a[k] + bj * b[k]) + (cj * c[k] + dj * d[k])
    for j in range(width):
        for k in range(j):
            products[k, j] = products[j, k]
    return products


def run_tests(cells: Cells, calls: Calls, rates: Float32s, sampler: Sampler) -> Tests:
    """Both tests, given the `rates` of a fit to all of one person's calls, and the curves of their gaps."""
    opening, tick_s = np.flatnonzero(cells.gap_s >= 0), cells.tick_s[0]
    gaps, n = cells.gap_s[opening], len(opening)
    if is_too_coarse(gaps, MOST_ZEROS) if tick_s > 1 else is_too_coarse(gaps):
        return Tests(AreaTest(reason=TOO_COARSE), ProcessTest(reason=TOO_COARSE))
    ticks, widths = area_grid(gaps.max() / tick_s, POINTS_PER_E_FOLD)
    ticks, widths = ticks[ticks * tick_s < 1e5], widths[ticks * tick_s < 1e5]  # No gap outlasts a day.
    points_s = (ticks - 0.5) * tick_s
    n_points, n_residuals = len(ticks), len(ticks) + N_MOMENTS

    table, moments = (
        np.zeros((4 * math.ceil(len(cells.gap_s) / 4), n_residuals + N_SCORES)),
        np.zeros((n, N_MOMENTS)),
    )
    under, at = gap_chances(cells, rates, opening)
    quantiles = under + at * generator_for(sampler.seed, "ties").random(n)
    add_moments(quantiles, np.isnan(calls.previous_gap_s[opening]), calls.time_s[opening], moments)
    table[opening, n_points:n_residuals] = moments
    _put_survival_residuals(cells, rates, opening, points_s, table)
    _put_scores(cells, rates, n_residuals, table)

    products, totals = _products(table), table.sum(axis=0)
    crossed = products[n_residuals:, :n_residuals]
    slopes = np.linalg.solve(products[n_residuals:, n_residuals:] + RIDGE * np.eye(N_SCORES), crossed)
    totals = totals[:n_residuals] - totals[n_residuals:] @ slopes
    covariance = products[:n_residuals, :n_residuals] - crossed.T @ slopes
    root = np.linalg.cholesky(covariance[:n_points, :n_points] + 1e-6 * np.eye(n_points))

    def draw(count: int, key: int) -> Floats:
        normals = np.random.default_rng(key).standard_normal((count, n_points))
        return np.abs(normals @ root.T) @ widths / n

    area = sampler.test("area", np.abs(totals[:n_points]) @ widths / n, draw, 10 * n_points, two_tailed=True)
    process = given_covariance(totals[n_points:], covariance[n_points:, n_points:])

    ordered, gap_s = np.sort(gaps), curve_points(gaps)
    fitted = 1 - (np.searchsorted(ordered, points_s) + totals[:n_points]) / n
    curves = (
        gap_s,
        1 - np.searchsorted(ordered, gap_s) / n,
        np.interp(np.log(gap_s), np.log(ticks * tick_s), fitted),
    )
    return Tests(AreaTest(*area), process, *(curve.astype(np.float32) for curve in curves))
