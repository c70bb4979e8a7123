"""The test of whether RPIs are followed by more meetings than usual."""

import numpy as np

from calltide.udf.types import Floats


def meetings_p_value(n_met: int, chances: Floats) -> float:
    """The exact probability that at least `n_met` of independent events with these chances happen."""
    law = np.ones(1)
    for chance in np.sort(chances):
        law = np.convolve(law, [1 - chance, chance])
    return min(law[n_met:].sum(), 1.0)
