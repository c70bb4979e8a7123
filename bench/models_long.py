"""How the time of `best` grows with the calls of one caller: its fit, its test and its held-out gain."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from bench.harness import WORK, Result, build, step_seconds

SIZES = [400_000, 800_000, 8_000_000]
DAYS = 30


def seconds(n_calls: int) -> float:
    """Calls at random over a month. On a clock of milliseconds, few of them tie."""
    rng, log = np.random.default_rng(0), WORK / "long.parquet"
    starts = np.datetime64("2024-01-01T04:00", "ms") + rng.integers(0, DAYS * 86_400_000, n_calls)
    callees = pa.array(rng.integers(2, 1000, n_calls)).cast(pa.string())
    parquet.write_table(
        pa.table({"caller": pa.repeat("1", n_calls), "callee": callees, "start": starts}), log
    )
    build(log, "--only", "model_tests", "--set", "models=best", "--threads", 1)
    times = step_seconds()
    return times["best_fits"] + times["best_tests"] + times["held_out_scores"]


def run() -> Iterator[Result]:
    seconds(1000)  # Compiles the kernels.
    times = {n_calls: seconds(n_calls) for n_calls in SIZES}
    for n_calls, taken in times.items():
        growth = taken / times[SIZES[0]] / (n_calls / SIZES[0])
        figure = f"{taken:.1f} s, {growth:.2f} times the first's time for each call"
        yield Result(f"best, one caller with {n_calls:,} calls", figure, "at most 1.5", growth <= 1.5)
