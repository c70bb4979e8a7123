"""Reading a clean file into `calls`, against a bare CREATE TABLE AS from it."""

from collections.abc import Iterator

from bench.harness import WORK, Result, build, python
from bench.logs import as_csv, log

BARE = """
import duckdb, sys
with duckdb.connect(sys.argv[2]) as con:
    con.execute(f"create table calls as from '{sys.argv[1]}'")
"""


def run() -> Iterator[Result]:
    for calls in (2_000_000, 20_000_000):
        for path in (as_csv(log(calls)), log(calls)):
            (WORK / "bare.duckdb").unlink(missing_ok=True)
            bare = python("-c", BARE, path, WORK / "bare.duckdb")
            ours = build(path, "--only", "calls")
            ratio = ours.seconds / bare.seconds
            times = f"{ours.seconds:.1f} s against {bare.seconds:.1f} s"
            figure = f"{ratio:.1f} times ({times}), {ours.peak_mb:.0f} MB"
            yield Result(f"{calls:,} calls from {path.suffix[1:]}", figure, "at most 3 times", ratio <= 3)
