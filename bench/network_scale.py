"""Five million people under a 4 GB limit: the graph fits, or is skipped with the limit that it needs."""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet

from bench.harness import WORK, Result, build, step_seconds
from tests.network.graphs import MONDAY, planted

PEOPLE = 5_000_000


def log(n_pairs: int) -> Path:
    """One call for each pair, over 100 days. Everyone also has a partner, so that nobody is left out."""
    path = WORK / f"pairs-{n_pairs}.parquet"
    if not path.exists():
        callers, callees, _ = planted(PEOPLE, n_pairs - PEOPLE // 2, size=100)
        callers, callees = np.r_[callers, 0:PEOPLE:2], np.r_[callees, 1:PEOPLE:2]
        seconds = np.random.default_rng(0).integers(100 * 86_400, size=len(callers))
        starts = np.datetime64(MONDAY, "s") + seconds
        pyarrow.parquet.write_table(pa.table({"caller": callers, "callee": callees, "start": starts}), path)
    return path


def within(n_pairs: int, limit_gb: float) -> tuple[Result, int | None]:
    options = ["--only", "network_summary,indicators", "--region", "none", "--subscribers", "all"]
    done = build(log(n_pairs), *options, "--memory-limit", f"{limit_gb}GB")
    with duckdb.connect(str(WORK / "scratch.duckdb"), read_only=True) as con:
        ((needed,),) = con.execute("select needed_bytes from network_summary").fetchall()
    outcome = f"skipped for {needed / 1e9:.1f} GB" if needed else f"{step_seconds()['graph_results']:.0f} s"
    figure = f"peak {done.peak_mb / 1000:.1f} GB; the graph {outcome}"
    return Result(
        f"{n_pairs:,} pairs in {limit_gb} GB", figure, "within it", done.peak_mb <= 1000 * limit_gb
    ), needed


def run() -> Iterator[Result]:
    for n_pairs in 6_500_000, 15_000_000:
        result, needed = within(n_pairs, 4)
        yield result
        if needed:
            yield within(n_pairs, np.ceil(needed / 1e8) / 10)[0]
