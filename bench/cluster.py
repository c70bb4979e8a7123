"""A Dask cluster of one-thread worker processes, against one worker and against the local build."""

from collections.abc import Iterator

from distributed import LocalCluster

from bench.harness import Result, build, step_seconds
from bench.logs import log
from calltide.engine.steps import step


def on_cluster(workers: int, *args: object) -> float:
    with LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        return build(*args, "--scheduler", cluster.scheduler_address).seconds


def fit_seconds() -> float:
    return sum(seconds for name, seconds in step_seconds().items() if "costly" in step(name).traits)


def run() -> Iterator[Result]:
    fits = [log(2_000_000), "--only", "burst_fits,model_tests"]
    build(log(100_000))  # Compiles the kernels.
    seconds = {}
    for cores in (1, 2):
        build(*fits, "--threads", cores)
        seconds["threads", cores] = fit_seconds()
        on_cluster(cores, *fits)
        seconds["workers", cores] = fit_seconds()
    for kind, target in [("threads", 1.8), ("workers", 1.7)]:
        one, two = seconds[kind, 1], seconds[kind, 2]
        figure = f"{one / two:.2f} times ({one:.0f} s against {two:.0f} s)"
        yield Result(f"Fits and tests, two {kind} against one", figure, str(target), one / two >= target)

    local = build(log(20_000_000), "--threads", 2)
    yield Result("Default build of 20M calls", f"{local.seconds:.0f} s, {local.peak_mb:,.0f} MB at its peak")
    overhead = on_cluster(2, log(20_000_000)) / local.seconds - 1
    yield Result("The same on two workers", f"{overhead:+.0%}", "under +25%", overhead < 0.25)
