"""Adding one day to ninety, against a default build."""

import shutil
from collections.abc import Iterator

import duckdb

from bench.harness import WORK, Result, build, calltide
from bench.logs import simulated


def run() -> Iterator[Result]:
    log = duckdb.read_parquet(
        str(simulated("nightly", subscribers=13_000, days=91, calls_per_day=7.5, seed=7))
    )
    is_early = "start < (select (max(start) - interval 4 hours)::date + interval 4 hours from log)"
    early, late = WORK / "90-days.parquet", WORK / "1-day.parquet"
    log.filter(is_early).write_parquet(str(early))
    log.filter(f"not {is_early}").write_parquet(str(late))
    whole = build(early, output=WORK / "90-days.duckdb").seconds
    for work, options, most in [
        ("--only alerts,rpis,bursts", ["--only", "alerts,rpis,bursts"], 0.1),
        ("every table", [], 0.5),
    ]:
        added = calltide(
            "add", shutil.copy(WORK / "90-days.duckdb", WORK / "scratch.duckdb"), late, *options
        ).seconds
        figure = f"{added / whole:.2f} of a build ({added:.1f} s against {whole:.1f} s)"
        yield Result(f"{len(log):,} calls, {work}", figure, str(most), added <= most * whole)
