"""Numerics. Arrays in, named results out; no files and no connection."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from calltide.udf import churn, context, hmm, models, network, population, propagation, threshold

MODULES = {
    name: f"{package.__name__}.{module}"
    for package in (threshold, hmm, context, models, network, population, propagation, churn)
    for module, names in package.FUNCTIONS.items()
    for name in names
}


def load(name: str) -> Callable[..., Any]:
    """The function behind a UDF's name. Only its own module is imported."""
    return getattr(import_module(MODULES[name]), name)
