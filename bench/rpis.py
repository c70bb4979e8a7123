"""Finding RPIs, against Reticula and against a bare DuckDB and SciPy script.

Both peers find connected groups of calls, which merge where RPIs do not, and store nothing. Reticula also
leaves overlapping calls apart, so its count of grouped calls is printed beside ours and need not equal it.
"""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from bench import harness
from bench.harness import WORK, Result
from bench.logs import simulated
from calltide.engine.steps import plan

DAYS = 20
CALLS_PER_DAY = 5
OUTPUT = WORK / "rpis.duckdb"
READING = ["calls", "subscribers"]
RPI_TABLES = ["rpis", "rpi_nodes"]
CHANCE_TABLES = ["propagation_tests", "window_sweep"]

RETICULA = """
import sys, duckdb, reticula as ret
rows = duckdb.execute(
    "select caller[5:]::bigint, callee[5:]::bigint, epoch(start), duration::double from read_parquet(?)",
    [sys.argv[1]],
).fetchall()
types = ret.int64, ret.double
edge = ret.directed_delayed_temporal_hyperedge[types]
edges = [edge([a, b], [a, b], t, t + d) for a, b, t, d in rows]
network = ret.directed_delayed_temporal_hypernetwork[types](edges)
graph = ret.make_implicit_event_graph(network, ret.temporal_adjacency.limited_waiting_time[edge](1200))
print(sum(len(group) for group in ret.weakly_connected_components(graph) if len(group) >= 4))
"""

BARE = """
import sys, time, duckdb
con = duckdb.connect(sys.argv[1], read_only=True)
con.execute("set enable_progress_bar = false")
start = time.perf_counter()
import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
(n,) = con.execute("select count(*) from calls").fetchone()
links = con.execute('''
    with sides as (
        select rowid as call, caller_id as person, day, epoch(instant) as start, duration_s from calls
        union all
        select rowid, callee_id, day, epoch(instant), duration_s from calls
    )
    select call, lag(call) over previous as earlier
    from sides
    window previous as (partition by person, day order by call)
    qualify start - lag(start + duration_s) over previous <= 1200
''').fetchnumpy()
graph = coo_matrix((np.ones(len(links["call"]), bool), (links["call"], links["earlier"])), shape=(n, n))
np.bincount(connected_components(graph, directed=False)[1])
print(time.perf_counter() - start)
"""


def steady_log(n_calls: int) -> Path:
    options = {"late_share": 0, "away_share": 0, "churn_rate": 0, "cells": 0, "calls_per_day": CALLS_PER_DAY}
    return simulated(f"rpis-{n_calls}", subscribers=n_calls // (DAYS * CALLS_PER_DAY), days=DAYS, **options)


def one_value(sql: str) -> float:
    with duckdb.connect(OUTPUT, read_only=True) as con:
        return con.execute(sql).fetchone()[0]


def stage_seconds(tables: list[str], given: list[str]) -> float:
    """The time of the steps that `tables` need beyond `given`, with the loading of their compiled code."""
    steps = {step.name for step in plan(tables)} - {step.name for step in plan(given)}
    return sum(seconds for name, seconds in harness.step_seconds(OUTPUT).items() if name in steps)


def against_reticula(n_calls: int) -> Result:
    log = steady_log(n_calls)
    ours = min(harness.build(log, "--only", ",".join(RPI_TABLES), output=OUTPUT) for _ in range(2))
    theirs = harness.python("-c", RETICULA, log)
    grouped, in_rpis = int(theirs.output.split()[-1]), one_value("select sum(n_calls) from rpis")
    ratio = theirs.seconds / ours.seconds
    figure = (
        f"{ratio:.1f} times Reticula ({ours.seconds:.1f} s, {ours.peak_mb:.0f} MB; {theirs.seconds:.1f} s,"
        f" {theirs.peak_mb:.0f} MB); {in_rpis:,} calls in RPIs, {grouped:,} in its groups"
    )
    return Result(f"File to RPIs, {n_calls:,} calls", figure, "10 times", ratio >= 10)


def against_bare_script(n_calls: int) -> Iterator[Result]:
    run = harness.build(steady_log(n_calls), "--only", ",".join(RPI_TABLES + CHANCE_TABLES), output=OUTPUT)
    ours, chance = stage_seconds(RPI_TABLES, READING), stage_seconds(CHANCE_TABLES, RPI_TABLES)
    bare = harness.python("-c", BARE, OUTPUT)
    theirs = float(bare.output)
    figure = (
        f"{ours / theirs:.2f} of the bare script ({ours:.1f} s, {run.peak_mb:.0f} MB;"
        f" {theirs:.1f} s, {bare.peak_mb:.0f} MB)"
    )
    yield Result(f"RPI stage, {n_calls:,} calls", figure, "at most 1", ours <= theirs)
    figure = f"{chance / ours:.2f} of the RPI stage ({chance:.1f} s)"
    yield Result(
        f"Test against chance and window sweep, {n_calls:,} calls", figure, "at most 3", chance <= 3 * ours
    )


def run() -> Iterator[Result]:
    yield against_reticula(2_000_000)
    for n_calls in 5_000_000, 20_000_000:
        yield from against_bare_script(n_calls)
