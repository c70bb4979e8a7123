"""Time against the number of calls, and peak memory against the limit, on logs of several shapes."""

from collections.abc import Iterator

from bench.harness import Result, Run, build
from bench.logs import log, simulated

SHAPES = {
    "many light callers": {"subscribers": 1_000_000, "days": 100, "calls_per_day": 0.05},
    "five million people": {"subscribers": 5_000_000, "days": 80, "calls_per_day": 0.06, "rate_spread": 0.5},
    "a few enormous callers": {"subscribers": 40, "days": 100, "calls_per_day": 1000},
    "a minute clock": {"subscribers": 20_000, "days": 100, "tick": 60},
}


def memory(work: str, run: Run) -> Result:
    figure = f"{run.seconds:.0f} s, {run.peak_mb:,.0f} MB at its peak"
    return Result(f"{work}, 1GB limit", figure, "1,500 MB", run.peak_mb <= 1500)


def run() -> Iterator[Result]:
    options = ["--memory-limit", "1GB", "--set", "models=threshold"]
    build(log(100_000), *options)  # Compiles the kernels.
    small, large = (build(log(calls), *options) for calls in (2_000_000, 20_000_000))
    yield memory("2M calls", small)
    yield memory("20M calls", large)
    ratio = large.seconds / small.seconds
    yield Result("Ten times the calls", f"{ratio:.1f} times the time", "at most 12", ratio <= 12)
    for name, shape in SHAPES.items():
        yield memory(name, build(simulated(name.replace(" ", "-"), **shape), *options))
