"""Whether a person's two-state parameters are the same on two sets of their days."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from calltide.udf.hmm.likelihood import FEWEST_DAYS, errors_of, fit_two_states, on_log_scale
from calltide.udf.hmm.model import recorded
from calltide.udf.types import Bools, Floats, Ints

PARAMETERS = ("lambda_b", "lambda_n", "p_nb", "p_bn")
FEWEST_GAPS = 40  # On each side.


class Change(NamedTuple):
    """`change` is ln(second / first) for a rate, and the difference of the log-odds for a probability."""

    parameter: str
    first: float = math.nan
    second: float = math.nan
    change: float = math.nan
    p_value: float = math.nan
    reason: str | None = None


def compare_days(
    gaps: Floats, day_sizes: Ints, is_second: Bools, tick_s: float | None = None
) -> list[Change]:
    """Fit the days marked `is_second` apart from the others, and test each parameter's difference."""
    if len(is_second) != len(day_sizes):
        raise ValueError("is_second must have an entry for each of day_sizes.")
    record, is_second, logs, errors = recorded(gaps, day_sizes, tick_s), is_second[day_sizes > 0], [], []
    for side in record.on_days(~is_second), record.on_days(is_second):
        is_enough = len(side.ticks) >= FEWEST_GAPS and len(side.day_sizes) >= FEWEST_DAYS
        fitted = fit_two_states(side) if is_enough else f"fewer than {FEWEST_GAPS} gaps or {FEWEST_DAYS} days"
        if isinstance(fitted, str):
            return [Change(name, reason=f"on one side, {fitted}") for name in PARAMETERS]
        logs.append(on_log_scale(fitted.model) * [-1, -1, 1, 1])
        errors.append(errors_of(fitted.model, side))
    first, second = ([*np.exp(own[:2]) / record.tick_s, *expit(own[2:])] for own in logs)
    changes = logs[1] - logs[0]
    p_values = 2 * ndtr(-np.abs(changes) / np.hypot(*errors))
    return [Change(*row) for row in zip(PARAMETERS, first, second, changes, p_values, strict=True)]
