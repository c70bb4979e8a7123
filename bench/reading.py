"""Reading a clean file into `calls`, against a bare CREATE TABLE AS from it."""

from collections.abc import Iterator
from pathlib import Path

from bench.harness import WORK, Result, Run, build, python
from bench.logs import as_csv, log

BARE = """
import duckdb, sys
with duckdb.connect(sys.argv[2]) as con:
    con.execute(f"create table calls as from '{sys.argv[1]}'")
"""


def copy_bare(path: Path) -> Run:
    (WORK / "bare.duckdb").unlink(missing_ok=True)
    return python("-c", BARE, path, WORK / "bare.duckdb")


def run() -> Iterator[Result]:
    for calls in (2_000_000, 20_000_000):
        for path in (as_csv(log(calls)), log(calls)):
            tries = [(copy_bare(path), build(path, "--only", "calls")) for _ in range(3)]
            bare, ours = map(min, zip(*tries, strict=True))
            ratio = ours.seconds / bare.seconds
            times = f"{ours.seconds:.1f} s against {bare.seconds:.1f} s"
            figure = f"{ratio:.1f} times ({times}), {ours.peak_mb:.0f} MB"
            yield Result(f"{calls:,} calls from {path.suffix[1:]}", figure, "at most 3 times", ratio <= 3)
