"""Fits and tests of all three models on two threads, and on two Dask workers, against one."""

from collections.abc import Iterator

from bench.cluster import on_cluster
from bench.harness import Result, build, fit_seconds
from bench.logs import log, simulated
from bench.threshold import LIKE_THE_PAPER


def fit_on(kind: str, cores: int, *args: object) -> float:
    if kind == "threads":
        build(*args, "--threads", cores)
    else:
        on_cluster(cores, *args)
    return fit_seconds()


def run() -> Iterator[Result]:
    build(log(100_000))  # Compiles the kernels.
    logs = {
        "2,000 callers like the paper's": simulated("cores", subscribers=2000, **LIKE_THE_PAPER),
        "short records": log(2_000_000),
    }
    for name, path in logs.items():
        for kind, target in [("threads", 1.8), ("workers", 1.7)]:
            one, two = (fit_on(kind, n, path, "--only", "burst_fits,model_tests") for n in (1, 2))
            figure = f"{one / two:.2f} times ({one:.0f} s against {two:.0f} s)"
            yield Result(f"Two {kind} against one, {name}", figure, str(target), one / two >= target)
