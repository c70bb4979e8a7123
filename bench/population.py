"""The burst paper's figures on public logs, and the population statistics on callers of a known law."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

import calltide
from bench.harness import SHARED_DATA, WORK, Result
from calltide.udf.population.classes import classify_gaps
from tests.population.callers import LAWS, on_clock, poisson_population, reinforced_population

PUBLIC_LOGS = ["friends_family", "nodobo", "collegemsg/CollegeMsg.txt", "copenhagen/sms.csv"]
QUERIES = {
    "paper's figures": "select round(this_log, 1), round(maximum_likelihood, 1) from paper_comparison",
    "fitted, q at an edge": "select n_fitted, round(edge_share, 2) from threshold_summary",
    "classes": "select caller_class, n_people from caller_class_summary",
    "median burstiness and memory": """
        select round(median(burstiness), 2), round(median(memory), 2)
        from caller_profiles semi join caller_classes using (subscriber_id)
    """,
    "superposition": "select threshold, round(ratio, 2), explained_by from superposition",
    "tails of e_h, exponent and z": """
        select threshold, round(exponent, 1), round(power_law_z, 1) from tail_exponents where quantity = 'e_h'
    """,
}
TABLES = "paper_comparison,burst_findings,tail_exponents,threshold_summary"


def figures(name: str, log: object, subjects: list[str]) -> Iterator[Result]:
    results = WORK / "population.duckdb"
    calltide.build(log, results, only=TABLES, models="threshold")
    with calltide.connect(results) as con:
        for subject in subjects:
            yield Result(f"{name}, {subject}", str(con.execute(QUERIES[subject]).fetchall()))


def classes(law: str, n_gaps: int) -> Result:
    rng = np.random.default_rng(0)
    found = Counter(classify_gaps(on_clock(LAWS[law](rng, n_gaps + 1), 1)).caller_class for _ in range(1000))
    return Result(f"Classes of 1,000 callers with {n_gaps:,} {law} gaps", str(dict(sorted(found.items()))))


def run() -> Iterator[Result]:
    for name in PUBLIC_LOGS:
        if (SHARED_DATA / name).exists():
            yield from figures(name, SHARED_DATA / name, list(QUERIES))
    rng, on_runs = np.random.default_rng(0), list(QUERIES)[-2:]
    yield from figures("Memoryless callers with power-law rates", poisson_population(rng, 1000, 30), on_runs)
    yield from figures("Identical callers with memory", reinforced_population(rng, 100, 30), on_runs)
    for law in LAWS:
        yield classes(law, 200)
        yield classes(law, 1500)
