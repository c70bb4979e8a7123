"""How good churn prediction is: on simulated logs whose leavers are known, and on public logs."""

from collections import Counter
from collections.abc import Iterator

import duckdb
import numpy as np
from scipy.stats import sem

import calltide
from bench.harness import SHARED_DATA, WORK, Result
from tests.churn import planting, trials

PEOPLE = 3000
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
    path = WORK / f"{name}.duckdb"
    path.unlink(missing_ok=True)
    return calltide.connect(calltide.build(log, path, only=only, threads=1, **options).path)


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


def planted_study(
    planted: planting.Planted, is_labelled: bool, **columns: object
) -> duckdb.DuckDBPyConnection:
    files = {"churn_labels": planting.write_labels(WORK / "labels.csv", planted)} if is_labelled else {}
    if columns:
        files["attributes"] = planting.write_columns(WORK / "attributes.csv", planted.numbers, **columns)
    return built(planted.log, churn_silent_days=planting.WINDOW, **files)


def still_calling(name: str, n_logs: int, is_labelled: bool = False, **options: float) -> Result:
    """Their AUC and verdict, where people leave at random or after a decline."""
    found = []
    for seed in range(100, 100 + n_logs):
        with planted_study(planting.plant(seed, **options), is_labelled) as con:
            found.append(trials.still_calling(con))
    aucs, verdicts = [each.auc for each in found], Counter(each.verdict for each in found)
    warnings = [each.warning_auc for each in found]
    is_foretold = "decline_days" in options
    return Result(
        f"{name}, {n_logs} logs",
        f"still calling: AUC {np.mean(aucs):.3f} ± {sem(aucs):.3f},"
        f" among like habits {np.mean(warnings):.3f} ± {sem(warnings):.3f}; verdicts {dict(verdicts)}",
        "always ranked" if is_foretold else "ranked at most once",
        verdicts["ranked"] == n_logs if is_foretold else verdicts["ranked"] <= 1,
    )


def attributes(n_logs: int) -> Result:
    """A tariff that triples the hazard, among columns of noise and columns that give the outcome away."""
    fates, gains = Counter(), []
    for seed in range(100, 100 + n_logs):
        tariff = np.random.default_rng([seed, 2]).choice(["prepaid", "contract", "business"], PEOPLE)
        planted = planting.plant(
            seed, PEOPLE, rate=1, spread=1, hazard=np.where(tariff == "prepaid", 0.018, 0.006)
        )
        kinds = {
            "tariff": {"tariff": tariff},
            "noise": planting.noise(seed, PEOPLE),
            "giveaways": planting.giveaways(planted),
        }
        columns = {name: values for each in kinds.values() for name, values in each.items()}
        with planted_study(planted, False, **columns) as con:
            verdicts = dict(con.execute("select attribute, verdict from churn_attributes").fetchall())
            fates.update(f"{kind} {verdicts[name]}" for kind, each in kinds.items() for name in each)
            gains.append(trials.still_calling(con).auc - trials.still_calling(con, "rpi").auc)
    return Result(
        f"Attributes, {n_logs} logs",
        f"{dict(sorted(fates.items()))}; still calling gain {np.mean(gains):+.3f} ± {sem(gains):.3f} in AUC",
        "the tariff used in 90%, and every giveaway named",
        fates["tariff used"] >= 0.9 * n_logs and fates["giveaways gives_outcome_away"] == 4 * n_logs,
    )


def public(name: str, silent_days: int, cutoffs: list[int], reading: dict[str, str]) -> Result:
    aucs = []
    with built(SHARED_DATA / name, "churn-whole", "calls", **reading) as whole:
        for cutoff in cutoffs:
            with built(trials.first_days(whole, cutoff + silent_days), churn_silent_days=silent_days) as con:
                rivals = [
                    trials.plain_auc(con, columns) for columns in (trials.USAGE_BUT_RHYTHM, trials.ALL_USAGE)
                ]
                aucs.append(
                    [
                        trials.auc(con, "recency")[0],
                        *rivals,
                        trials.auc(con)[0],
                        trials.still_calling(con).auc,
                    ]
                )
    recency, fewer, usage, full, calling = np.transpose(aucs)
    return Result(
        f"{name}, {silent_days} silent days, {len(cutoffs)} cut-offs",
        f"AUC {full.mean():.4f}, still calling {np.nanmean(calling):.3f}; recency {recency.mean():.3f};"
        f" plain regression on all usage {usage.mean():.4f}, and without its rhythm {fewer.mean():.4f};"
        f" worst lead {np.min(full - usage):+.3f}",
        "0.01 above all usage",
        full.mean() >= usage.mean() + 0.01,
    )


def run() -> Iterator[Result]:
    yield spread(0.8, 1200, 20)
    yield spread(0, 1200, 20)
    yield still_calling("Daily callers who quit at random", 8, hazard=0.025, days=40)
    yield still_calling("Light callers who quit at random", 8, rate=1, spread=1)
    yield still_calling("The same with their dates as labels", 8, is_labelled=True, rate=1, spread=1)
    yield still_calling("Light callers who decline", 8, people=PEOPLE, rate=1, spread=1, decline_days=20)
    yield attributes(10)
    if SHARED_DATA.exists():
        yield from (public(*each) for each in PUBLIC_LOGS)
