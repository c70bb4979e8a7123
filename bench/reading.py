"""Reading a clean file into `calls`, against release 0.1.1 and a bare copy; and an untidy one."""

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from bench.harness import WORK, Result, Run, build, python
from bench.logs import as_csv, log
from bench.release import released_build

BARE = """
import duckdb, sys
with duckdb.connect(sys.argv[2]) as con:
    con.execute(f"create table calls as from '{sys.argv[1]}'")
"""


def copy_bare(path: Path) -> Run:
    (WORK / "bare.duckdb").unlink(missing_ok=True)
    return python("-c", BARE, path, WORK / "bare.duckdb")


def untidy(clean: Path) -> Path:
    """The same rows with a title, a blank line among them and a footer."""
    path = clean.with_name(f"untidy-{clean.name}")
    with clean.open("rb") as source, path.open("wb") as target:
        target.writelines([b"Calls for the spring\n", *islice(source, 100_000), b"\n"])
        shutil.copyfileobj(source, target)
        target.write(b"End of report\n")
    return path


def compare(work: str, tries: list[tuple[Run, Run]], most: float) -> Result:
    base, ours = map(min, zip(*tries, strict=True))
    ratio = ours.seconds / base.seconds
    figure = f"{ratio:.2f} times ({ours.seconds:.1f} s against {base.seconds:.1f} s), {ours.peak_mb:.0f} MB"
    return Result(work, figure, f"at most {most} times", ratio <= most)


def run() -> Iterator[Result]:
    paths = [as_csv(log(2_000_000)), untidy(as_csv(log(2_000_000)))]
    tries = [(build(paths[0], "--only", "calls"), build(paths[1], "--only", "calls")) for _ in range(3)]
    yield compare("A title, a blank line and a footer", tries, 1.3)
    for path in (paths[0], log(2_000_000)):
        tries = [(released_build(path, "--only", "calls"), build(path, "--only", "calls")) for _ in range(3)]
        yield compare(f"{path.suffix[1:]} against 0.1.1", tries, 1)
    for calls in (2_000_000, 20_000_000):
        for path in (as_csv(log(calls)), log(calls)):
            tries = [(copy_bare(path), build(path, "--only", "calls")) for _ in range(3)]
            yield compare(f"{calls:,} calls from {path.suffix[1:]}", tries, 3)
