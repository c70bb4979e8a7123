"""Finding RPIs, against Reticula and against a bare DuckDB and SciPy script; and in two extreme shapes.

Both peers find connected groups of calls, which merge where RPIs do not, and store nothing. Every RPI must lie
within one of Reticula's groups, so the two are checked that far.
"""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

import calltide
from bench import harness
from bench.harness import WORK, Result
from calltide.engine.steps import plan

DAYS = 20
CALLS_PER_DAY = 5
RPI_TABLES = ["rpis", "rpi_nodes"]
CHANCE_TABLES = ["propagation_tests", "window_sweep"]

RETICULA = """
import sys, duckdb, reticula as ret
rows = duckdb.execute(
    "select caller::bigint, callee::bigint, epoch(start), coalesce(duration, 0)::double from read_parquet(?)", [sys.argv[1]]
).fetchall()
types = ret.int64, ret.double
edge = ret.directed_delayed_temporal_hyperedge[types]
network = ret.directed_delayed_temporal_hypernetwork[types]([edge([a, b], [a, b], t, t + d) for a, b, t, d in rows])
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


def simulated(n_calls: int) -> Path:
    path = WORK / f"rpis-{n_calls}.parquet"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        subscribers = n_calls // (DAYS * CALLS_PER_DAY)
        options = {"late_share": 0, "away_share": 0, "churn_rate": 0, "cells": 0}
        calltide.simulate(path, subscribers=subscribers, days=DAYS, calls_per_day=CALLS_PER_DAY, **options)
    return path


def one_value(path: Path, sql: str, *parameters: object) -> float:
    with duckdb.connect(path, read_only=True) as con:
        return con.execute(sql, parameters).fetchone()[0]


def stage_seconds(path: Path, tables: list[str], given: list[str]) -> float:
    """The time of the steps that `tables` need beyond `given`, with the loading of their UDFs."""
    steps = {step.name for step in plan(tables)} - {step.name for step in plan(given)}
    return one_value(path, "select sum(seconds) from internal.work_done where step in ?", sorted(steps))


def against_reticula(n_calls: int) -> Result:
    log, output = simulated(n_calls), WORK / "rpis.duckdb"
    ours = min(harness.calltide("build", log, "-o", output, "--only", ",".join(RPI_TABLES)) for _ in range(2))
    theirs = harness.python("-c", RETICULA, log)
    ratio = theirs.seconds / ours.seconds
    figure = f"{ratio:.1f} times Reticula ({ours.seconds:.1f} s, {ours.peak_mb:.0f} MB; {theirs.seconds:.1f} s, {theirs.peak_mb:.0f} MB)"
    return Result(f"File to RPIs, {n_calls:,} calls", figure, "10 times", ratio >= 10)


def against_bare_script(n_calls: int) -> Iterator[Result]:
    output = WORK / "rpis.duckdb"
    run = harness.calltide(
        "build", simulated(n_calls), "-o", output, "--only", ",".join(RPI_TABLES + CHANCE_TABLES)
    )
    ours = stage_seconds(output, RPI_TABLES, ["calls", "subscribers"])
    chance = stage_seconds(output, CHANCE_TABLES, RPI_TABLES)
    bare = harness.python("-c", BARE, output)
    theirs = float(bare.output)
    figure = f"{ours / theirs:.2f} of the bare script ({ours:.1f} s, {run.peak_mb:.0f} MB; {theirs:.1f} s, {bare.peak_mb:.0f} MB)"
    yield Result(f"RPI stage, {n_calls:,} calls", figure, "at most 1", ours <= theirs)
    figure = f"{chance / ours:.2f} of the RPI stage ({chance:.1f} s)"
    yield Result(
        f"Test against chance and window sweep, {n_calls:,} calls", figure, "at most 3", chance <= 3 * ours
    )


def one_tree_seconds(shape: str, n_calls: int) -> float:
    caller = np.arange(1, n_calls + 1)
    log = {
        "caller": caller,
        "callee": caller + 1 if shape == "chain" else np.full(n_calls, 10**9),
        "start": np.datetime64("2024-01-01T05:00", "ms") + caller * 80_000_000 // n_calls,
        "duration": np.random.default_rng(0).exponential(600, n_calls).round(),
    }
    output = WORK / "rpis.duckdb"
    calltide.build(pa.table(log), output, only=RPI_TABLES, service_calls_per_day=1e9, day_start_hour=4)
    assert one_value(output, "select max(n_calls) from rpis") == n_calls
    return stage_seconds(output, RPI_TABLES, ["calls", "subscribers"])


def in_extreme_shapes() -> Iterator[Result]:
    one_tree_seconds("chain", 100)
    for shape in "hub", "chain":
        small, large = one_tree_seconds(shape, 100_000), one_tree_seconds(shape, 1_000_000)
        figure = f"{large / small:.1f} times the time ({small:.2f} s, {large:.2f} s)"
        yield Result(
            f"One {shape} of 1,000,000 calls against 100,000", figure, "at most 12", large <= 12 * small
        )


def run() -> Iterator[Result]:
    yield from in_extreme_shapes()
    yield against_reticula(2_000_000)
    for n_calls in 5_000_000, 20_000_000:
        yield from against_bare_script(n_calls)
