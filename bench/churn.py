"""How good churn prediction is: on planted spread, on none, on random quitters and on public logs."""

from collections.abc import Iterator

import duckdb
import numpy as np

import calltide
from bench.harness import SHARED_DATA, WORK, Result
from tests.churn import trials

PUBLIC_LOGS = [  # Path, silent days, cut-offs in days from the start, options for reading.
    ("collegemsg", 14, [28, 35, 42, 49, 56, 63, 70, 84, 98, 112, 140, 168], {}),
    ("collegemsg", 7, [30, 45, 60, 90], {}),
    ("copenhagen/sms.csv", 5, [14, 18, 23], {}),
    ("copenhagen/calls.csv", 7, [14, 21], {}),
    ("manufacturing_email", 7, [140, 180, 220], {"caller": "1", "callee": "2", "start": "4"}),
]


def built(
    log: object, name: str = "churn", only: str = "churn_findings", **options: object
) -> duckdb.DuckDBPyConnection:
    return calltide.connect(
        calltide.build(log, WORK / f"{name}.duckdb", only=only, threads=1, **options).path
    )


def spread(share: float, subscribers: int, n_logs: int) -> Result:
    gains, n_claims = [], 0
    for seed in range(100, 100 + n_logs):
        log = calltide.simulate(
            WORK / "churn.parquet", subscribers=subscribers, churn_spread=share, seed=seed
        )
        with built(log) as con:
            gains.append([trials.rpi_gain(con), trials.rpi_gain(con, "average_precision")])
            n_claims += trials.findings(con)["rpi_gain"].startswith(("RPIs improve", "RPIs sharpen"))
    gain, low, high = np.transpose(gains)
    n_above, n_covering = np.sum(low[0] > 0), np.sum((low[0] <= 0) & (high[0] >= 0))
    return Result(
        f"Spread {share}, {n_logs} logs of {subscribers:,} people",
        f"AUC {gain[0].mean():+.3f}, average precision {gain[1].mean():+.3f};"
        f" the AUC interval is above zero in {n_above} and covers it in {n_covering};"
        f" the finding credits RPIs in {n_claims}",
        "credited in 90%" if share else "covered in 90%",
        (n_claims if share else n_covering) >= 0.9 * n_logs,
    )


def random_quitters(n_logs: int) -> Result:
    aucs = []
    for seed in range(100, 100 + n_logs):
        with built(trials.random_quitters(WORK, seed), churn_silent_days=8) as con:
            aucs.append(trials.auc(con))
    auc, low, high = np.transpose(aucs)
    error = auc.std(ddof=1) / np.sqrt(n_logs)
    figure = (
        f"AUC {auc.mean():.3f} ± {error:.3f}; the interval covers 0.5 in {np.sum((low < 0.5) & (high > 0.5))}"
    )
    return Result(f"Random quitters, {n_logs} logs", figure, "0.5", abs(auc.mean() - 0.5) < 3 * error)


def public(name: str, silent_days: int, cutoffs: list[int], reading: dict[str, str]) -> Result:
    aucs = []
    with built(SHARED_DATA / name, "churn-whole", "calls", **reading) as whole:
        for cutoff in cutoffs:
            with built(trials.first_days(whole, cutoff + silent_days), churn_silent_days=silent_days) as con:
                rivals = [
                    trials.plain_auc(con, columns) for columns in (trials.BASIC_USAGE, trials.ALL_USAGE)
                ]
                aucs.append([trials.auc(con, "recency")[0], *rivals, trials.auc(con)[0]])
    recency, basic, usage, full = np.transpose(aucs)
    worst = np.min(full - np.maximum(basic, usage))
    return Result(
        f"{name}, {silent_days} silent days, {len(cutoffs)} cut-offs",
        f"AUC {full.mean():.3f}; recency {recency.mean():.3f};"
        f" plain regression on basic usage {basic.mean():.3f} and on all usage {usage.mean():.3f};"
        f" worst lead over either {worst:+.3f}",
        "better on average, never 0.02 worse",
        worst > -0.02 and full.mean() > max(basic.mean(), usage.mean()),
    )


def run() -> Iterator[Result]:
    yield spread(0.8, 10_000, 3)
    yield spread(0.8, 1200, 20)
    yield spread(0, 10_000, 3)
    yield spread(0, 1200, 40)
    yield random_quitters(20)
    if SHARED_DATA.exists():
        yield from (public(*each) for each in PUBLIC_LOGS)
