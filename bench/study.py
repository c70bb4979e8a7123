"""The burst paper's size: 110M simulated calls by 73,339 subscribers in 109 days, under a 4GB limit."""

from collections.abc import Iterator

from bench.harness import Result, build, step_seconds
from bench.logs import simulated

STEADY = {"late_share": 0, "away_share": 0, "churn_rate": 0, "rate_spread": 0.25}


def run() -> Iterator[Result]:
    log = simulated("study", subscribers=73_339, days=109, calls_per_day=13.3, **STEADY)
    whole = build(log, "--memory-limit", "4GB")
    yield Result("Summary", whole.output[whole.output.index("Read ") :])
    yield Result("Whole build", f"{whole.seconds:.0f} s")
    yield Result("Peak memory", f"{whole.peak_mb:,.0f} MB", "4,000 MB", whole.peak_mb <= 4000)
    times = step_seconds()
    fits = times["threshold_fits"] + times["threshold_tests"]
    yield Result("Threshold fits and area tests", f"{fits:.0f} s", "900 s", fits <= 900)
    for name, seconds in times.items():
        if seconds >= 10:
            yield Result(f"Step {name}", f"{seconds:.0f} s")
    yield Result("All other steps", f"{sum(each for each in times.values() if each < 10):.0f} s")
