"""The law of a gap in one hidden state, as a clock with whole ticks records it.

A model is one matrix, so that it can be copied and extrapolated whole. Row i is state i: its law,
then the logs of its probabilities of moving to each state. The last row holds only those logs, for
the state of a day's first gap. Times are in ticks.

Both calls' times are rounded down, so a true gap d is recorded as k with probability
max(0, 1 - |d - k|). With G(a) = E max(0, a - d), the recorded gap K therefore has

    P(K < k) = G(k) - G(k - 1)        P(K = k) = G(k + 1) - 2 G(k) + G(k - 1).
"""

import math

from calltide.udf.kernels import helper
from calltide.udf.types import Floats

FAMILY = 0
LOCATION = 1  # Exponential: ln of the mean above the minimum. Log-normal: the mean of ln d.
SHAPE = 2  # Exponential: the minimum t_p. Log-normal: ln of the deviation of ln d.
MOVES = 3

EXPONENTIAL, LOG_NORMAL = 0, 1
FAMILY_NAMES = ("exponential", "log-normal")

LN_ROOT_2PI = math.log(2 * math.pi) / 2


@helper
def normal_cdf(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


@helper
def shortfall(model: Floats, state: int, a: float) -> tuple[float, float, float]:
    """G(a), and its derivatives by the state's LOCATION and SHAPE."""
    location, shape = model[state, LOCATION], model[state, SHAPE]
    if model[state, FAMILY] == EXPONENTIAL:
        if a <= shape:
            return 0.0, 0.0, 0.0
        mean, above = math.exp(location), a - shape
        below = -math.expm1(-above / mean)
        return above - mean * below, above * (1 - below) - mean * below, -below
    if a <= 0:
        return 0.0, 0.0, 0.0
    sigma = math.exp(shape)
    z = (math.log(a) - location) / sigma
    partial_mean = math.exp(location + sigma**2 / 2) * normal_cdf(z - sigma)
    density = math.exp(-z * z / 2 - LN_ROOT_2PI)
    return a * normal_cdf(z) - partial_mean, -partial_mean, sigma * (a * density - sigma * partial_mean)


@helper
def tabulate(model: Floats, state: int, first: float, cells: Floats) -> None:
    """Fill `cells[state, c]` with P(K = first + c) and the derivatives of its log by LOCATION and SHAPE."""
    before, at = shortfall(model, state, first - 1), shortfall(model, state, first)
    for c in range(cells.shape[1]):
        after = shortfall(model, state, first + c + 1)
        chance = after[0] - 2 * at[0] + before[0]
        is_resolved = chance > 1e-11 * after[0] + 1e-300
        cells[state, c, 0] = chance if is_resolved else 1e-30
        for slope in (1, 2):
            change = after[slope] - 2 * at[slope] + before[slope]
            cells[state, c, slope] = change / chance if is_resolved else 0.0
        before, at = at, after


@helper
def add_survival(model: Floats, state: int, share: float, points: Floats, curve: Floats) -> None:
    """Add `share` times P(K >= k) at each of `points`. Far from zero, rounding only shifts a log-normal."""
    location, shape = model[state, LOCATION], model[state, SHAPE]
    is_exponential = model[state, FAMILY] == EXPONENTIAL
    scale = math.exp(-location if is_exponential else -shape)
    level = -math.expm1(-scale) / scale
    for i, k in enumerate(points):
        if is_exponential and k >= shape + 1:
            chance = level * math.exp(-min(scale * (k - 1 - shape), 80.0))
        elif not is_exponential and k > 32:
            chance = normal_cdf(max((location - math.log(k - 0.5)) * scale, -12.0))
        else:
            chance = max(0.0, 1 - shortfall(model, state, k)[0] + shortfall(model, state, k - 1)[0])
        curve[i] += share * chance
