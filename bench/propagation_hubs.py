"""Whether time grows linearly when one number, or one chain, holds all of a day's calls."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

import calltide
from bench.harness import Result
from bench.rpis import OUTPUT, READING, RPI_TABLES, stage_seconds

FEW, MANY = 40_000, 400_000
# Each stage's tables, and those whose time is not counted.
STAGES = {
    "RPIs": (RPI_TABLES, READING),
    "Direction": (["relay_lags", "relay_windows"], RPI_TABLES),
    "Prompts": (["rpi_relays"], RPI_TABLES),
    "Leaders": (["leaders", "leader_stability"], RPI_TABLES),
    "Co-location": (["colocation"], RPI_TABLES),
}


def one_day(shape: str, n_calls: int) -> pa.Table:
    """Calls with cells. The dialler's come in runs of 20, each of which is an RPI under a window of 0."""
    call = np.arange(n_calls)
    others, hub = 10**9 + call, np.full(n_calls, 2 * 10**9)
    caller, callee = {
        "hub": (others, hub),
        "dialler": (hub, others),
        "switchboard": (np.where(call % 2, hub, others), np.where(call % 2, others, hub)),
        "chain": (others, others + 1),
    }[shape]
    is_dialler = shape == "dialler"
    start_ms = (call // 20 * 20 if is_dialler else call) * 80_000_000 // n_calls + call % 20 * is_dialler
    return pa.table(
        {
            "caller": caller,
            "callee": callee,
            "start": np.datetime64("2024-01-01T05:00") + start_ms.astype("timedelta64[ms]"),
            "duration": np.ones(n_calls)
            if is_dialler
            else np.random.default_rng(0).geometric(1 / 600, n_calls),
            "cell": call % 40,
        }
    )


def seconds(shape: str, n_calls: int) -> dict[str, float]:
    tables = [table for wanted, _ in STAGES.values() for table in wanted]
    settings = {
        "service_calls_per_day": 1e9,
        "day_start_hour": 4,
        "rpi_window_s": 0 if shape == "dialler" else 1200,
    }
    calltide.build(one_day(shape, n_calls), OUTPUT, only=tables, settings=settings, threads=1)
    return {name: stage_seconds(*stage) for name, stage in STAGES.items()}


def run() -> Iterator[Result]:
    seconds("chain", 100)  # Loads the compiled code.
    for shape in "dialler", "hub", "switchboard", "chain":
        few, many = seconds(shape, FEW), seconds(shape, MANY)
        for name in STAGES:
            ratio = many[name] / few[name]
            figure = f"{ratio:.1f} times the time ({few[name]:.2f} s, {many[name]:.2f} s)"
            yield Result(
                f"{name}, one {shape} of {MANY:,} calls against {FEW:,}", figure, "at most 15", ratio <= 15
            )
