"""The test of whether RPIs are followed by more meetings than usual."""

import math

from calltide.udf.types import Floats


def excess_p_value(excesses: Floats) -> float:
    """One-sided p-value of "these independent values have mean 0", from their sum over its own standard error.

    Where meetings are rare an excess is seldom positive but then large, which errs towards large p-values.
    """
    spread = math.sqrt(math.fsum(excesses**2))
    return math.erfc(math.fsum(excesses) / spread / math.sqrt(2)) / 2 if spread else 1.0
