"""The threshold model's speed against the paper's procedure in plain NumPy, and on two threads."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import calltide
from bench import harness
from bench.harness import ONE_THREAD, WORK, Result, best_seconds
from bench.logs import simulated
from calltide.udf.threshold.fit import fit_threshold
from tests.threshold import oracle

N_CALLERS = 4000
PAPER_SUBSCRIBERS = 73_339
LIKE_THE_PAPER = {
    "days": 109,
    "calls_per_day": 14,
    "rate_spread": 0.3,
    "late_share": 0,
    "away_share": 0,
    "churn_rate": 0,
}
TABLES = "threshold_findings,threshold_hypotheses,threshold_log_residuals"


def one_fit() -> Result:
    rng = np.random.default_rng(0)
    days = oracle.days_of(rng, 1500)
    callers = [
        caller(rng, days) for caller in (oracle.two_state_caller, oracle.weibull_caller) for _ in range(10)
    ]
    for gaps in callers:
        ours, plain = fit_threshold(gaps, days), oracle.plain_fit(gaps, days)
        assert ours.q_opt == plain.q_opt and np.allclose(ours[:7], plain[:7], rtol=1e-4, atol=0)
    ours_s = best_seconds(lambda: [fit_threshold(gaps, days) for gaps in callers], 20) / len(callers)
    plain_s = best_seconds(lambda: [oracle.plain_fit(gaps, days) for gaps in callers], 3) / len(callers)
    figure = f"{plain_s / ours_s:,.0f} times NumPy ({ours_s * 1e6:.0f} us against {plain_s * 1e3:.1f} ms)"
    return Result("Threshold fit, 1,500 gaps", figure, "200 times", plain_s / ours_s >= 200)


def plain_seconds(results: Path) -> float:
    """One subscriber's fit and 1,000 refits, from 10 refits each of a sample. The areas are not charged."""
    with calltide.connect(results) as con:
        sample = con.execute(
            "select gaps, day_sizes from internal.gap_lists order by hash(number) limit 20"
        ).fetchall()
    rng, start, n_fits = np.random.default_rng(0), time.process_time(), 0
    for gaps, days in sample:
        fit = oracle.plain_fit(np.array(gaps), days)
        for _ in range(10 if fit else 0):
            oracle.plain_fit(oracle.plain_simulation(rng, *fit[:5], days), days)
        n_fits += 11 if fit else 1
    return (time.process_time() - start) / n_fits * 1001


def build(log: Path, results: Path, threads: int) -> tuple[float, float]:
    """Seconds for the whole command, and for its steps of fits and tests."""
    results.unlink(missing_ok=True)
    options = "--only", TABLES, "--set", "models=threshold", "--threads", threads
    command = harness.calltide("build", log, "-o", results, *options, env=ONE_THREAD)
    times = harness.step_seconds(results)
    return command.seconds, times["threshold_fits"] + times["threshold_tests"]


def run() -> Iterator[Result]:
    yield one_fit()
    log, results = simulated("threshold", subscribers=N_CALLERS, **LIKE_THE_PAPER), WORK / "threshold.duckdb"
    build(simulated("threshold-small", subscribers=20, **LIKE_THE_PAPER), results, 1)  # Compiles the kernels.
    (one, one_step), (two, two_step) = build(log, results, 1), build(log, results, 2)
    with calltide.connect(results) as con:
        n, passing = con.execute("select n_people, area_share from threshold_summary").fetchone()
    plain = plain_seconds(results)
    yield Result(
        f"Threshold fit, area test and H1-H4, whole command, {n:,} callers of whom {passing:.0%} pass",
        f"{plain * n / one:,.0f} times NumPy ({one / n * 1e3:.1f} ms a caller against {plain:.1f} s)",
        "1,000 times",
        plain * n / one >= 1000,
    )
    figure = f"{one_step / two_step:.2f} times one ({one / two:.2f} for the whole command)"
    yield Result("Threshold fits and tests on two threads", figure, "1.8 times", one_step / two_step >= 1.8)
    minutes = two_step / n * PAPER_SUBSCRIBERS / 60
    yield Result("The same, scaled to 73,339 callers", f"{minutes:.1f} minutes", "15 minutes", minutes <= 15)
