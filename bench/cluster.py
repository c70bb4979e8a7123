"""A Dask cluster of one-thread worker processes, against the local build."""

from collections.abc import Iterator

from distributed import LocalCluster

from bench.harness import Result, build
from bench.logs import log


def on_cluster(workers: int, *args: object) -> float:
    with LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        return build(*args, "--scheduler", cluster.scheduler_address).seconds


def run() -> Iterator[Result]:
    build(log(100_000))  # Compiles the kernels.
    local = build(log(20_000_000), "--threads", 2)
    yield Result("Default build of 20M calls", f"{local.seconds:.0f} s, {local.peak_mb:,.0f} MB at its peak")
    overhead = on_cluster(2, log(20_000_000)) / local.seconds - 1
    yield Result("The same on two workers", f"{overhead:+.0%}", "under +25%", overhead < 0.25)
