"""Adding one day to a hundred, against a rebuild from all the files."""

from collections.abc import Iterator

import duckdb

from bench.harness import WORK, Result, build, calltide, fit_seconds
from bench.logs import simulated

FIRST_LOOK = "bursts and RPIs", ["--only", "gaps,bursts,rpis,rpi_nodes"]
EVERYTHING = "every table, fits aside", ["--set", "models=threshold"]


def against_a_rebuild(subscribers: int, work: str, options: list[str]) -> Result:
    log = duckdb.read_parquet(str(simulated(f"101-days-{subscribers}", subscribers=subscribers, days=101)))
    is_early = "start < (select (max(start) - interval 4 hours)::date + interval 4 hours from log)"
    early, late = WORK / "100-days.parquet", WORK / "1-day.parquet"
    log.filter(is_early).write_parquet(str(early))
    log.filter(f"not {is_early}").write_parquet(str(late))
    rebuild = build(early, late, *options).seconds - fit_seconds()
    build(early, *options)
    added = calltide("add", WORK / "scratch.duckdb", late).seconds - fit_seconds()
    figure = f"{added / rebuild:.2f} of a rebuild ({added:.1f} s against {rebuild:.1f} s)"
    return Result(f"{len(log):,} calls, {work}", figure, "0.1", added <= rebuild / 10)


def run() -> Iterator[Result]:
    yield against_a_rebuild(200_000, *FIRST_LOOK)
    yield against_a_rebuild(600_000, *FIRST_LOOK)
    yield against_a_rebuild(200_000, *EVERYTHING)
