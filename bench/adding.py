"""Adding one day to a hundred, against a rebuild from all the files."""

from collections.abc import Iterator

import duckdb

from bench.harness import WORK, Result, build, calltide, fit_seconds
from bench.logs import simulated


def run() -> Iterator[Result]:
    log = duckdb.read_parquet(str(simulated("101-days", subscribers=200_000, days=101)))
    is_early = "start < (select (max(start) - interval 4 hours)::date + interval 4 hours from log)"
    early, late = WORK / "100-days.parquet", WORK / "1-day.parquet"
    log.filter(is_early).write_parquet(str(early))
    log.filter(f"not {is_early}").write_parquet(str(late))
    for work, options in [
        ("bursts and RPIs", ["--only", "gaps,bursts,rpis,rpi_nodes"]),
        ("every table, fits aside", ["--set", "models=threshold"]),
    ]:
        rebuild = build(early, late, *options).seconds - fit_seconds()
        build(early, *options)
        added = calltide("add", WORK / "scratch.duckdb", late).seconds - fit_seconds()
        figure = f"{added / rebuild:.2f} of a rebuild ({added:.1f} s against {rebuild:.1f} s)"
        yield Result(f"{len(log):,} calls, {work}", figure, "0.1", added <= rebuild / 10)
