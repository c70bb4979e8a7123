"""Scoring a million subscribers under a 4GB limit, against the time that finding their RPIs takes."""

from collections.abc import Iterator

import duckdb

from bench.harness import WORK, Result, build, step_seconds
from bench.logs import simulated
from calltide.engine.planning import plan

LIGHT_CALLERS = {"days": 80, "calls_per_day": 0.3, "rate_spread": 0.5, "late_share": 0, "cells": 0}


def run(subscribers: int = 1_300_000) -> Iterator[Result]:
    """About 78% of the subscribers are active at the end, and so get a score."""
    log = simulated(f"churn-{subscribers}", subscribers=subscribers, **LIGHT_CALLERS)
    whole = build(log, "--only", "rpis,rpi_nodes,churn_findings", "--memory-limit", "4GB")
    times = step_seconds()
    with duckdb.connect(WORK / "scratch.duckdb", read_only=True) as con:
        scored, calls = con.execute(
            "select count(*), (select count(*) from calls) from churn_scores"
        ).fetchone()

    def seconds(*tables: str) -> float:
        return sum(times.get(step.name, 0) for step in plan(["calls", "subscribers", *tables]))

    rpis = seconds("rpis", "rpi_nodes") - seconds()
    churn = seconds("rpis", "rpi_nodes", "churn_findings") - seconds("rpis", "rpi_nodes")
    figure = f"{churn / rpis:.2f} of finding RPIs ({churn:.1f} s, gaps included; {rpis:.1f} s)"
    yield Result(
        f"Scoring {scored:,} subscribers from {calls:,} calls", figure, "at most 2", churn <= 2 * rpis
    )
    yield Result("Peak memory", f"{whole.peak_mb:,.0f} MB", "4,000 MB", whole.peak_mb <= 4000)
