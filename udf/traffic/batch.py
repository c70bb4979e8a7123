"""The shape in which simulated calls pass between generators."""

from typing import NamedTuple

import numpy as np

from calltide.udf.types import Floats, Ints


class Calls(NamedTuple):
    """Some of one day's calls, in no order. People are numbered from 0."""

    caller: Ints
    callee: Ints
    start_s: Floats  # Seconds after the day's 04:00, below 86,400.
    duration_s: Floats

    def take(self, rows: Ints) -> "Calls":
        return Calls._make(column[rows] for column in self)


def join(*batches: Calls) -> Calls:
    """The batches one after another."""
    return Calls(*map(np.concatenate, zip(*batches, strict=True)))
