"""Small files that would unpack into more than memory holds, given to a process with little of it."""

import gzip
import io
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.reader.saving import workbook
from tests.support import run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")

CAP_BYTES, CAP_CPU_S = 600_000_000, 20
ROWS = b"caller,callee,start\n" + b"a,b,2024-05-06 10:00:00\n" * 300


def endless(opening):
    """A gzip file whose last line has two thousand million characters."""
    return gzip.compress(opening) + gzip.compress(b"x" * 1_000_000) * 2_000


def padded_workbook(part, megabytes):
    file = io.BytesIO(workbook([["a"]]))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open(part, "w") as padding,
    ):
        for _ in range(megabytes):
            padding.write(b" " * 1_000_000)
    return file.getvalue()


def wide_parquet():
    file = io.BytesIO()
    pq.write_table(pa.table({f"c{n}": [1] for n in range(1_001)}), file)
    return file.getvalue()


CELL = "<c><v>1</v></c>"
OVERSIZED = {
    "first line": (lambda: endless(b""), "100,000 characters in a line"),
    "late line": (lambda: endless(ROWS), "100,000 characters in a line. Line 302"),
    "late JSON line": (
        lambda: endless(b'{"from": "a", "to": "b", "time": 1714989600}\n' * 1_500),
        "100,000 characters in a line. Line 1,501",
    ),
    "JSON document": (lambda: endless(b'[{"a": "'), "50,000,000 characters of JSON"),
    "columns": (lambda: b"a," * 1_001, "1,000 columns"),
    "Parquet columns": (wide_parquet, "1,000 columns"),
    "far cell": (
        lambda: workbook(f'<row r="1">{CELL}</row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        "20,000,000 cells in a sheet",
    ),
    "far cell with no address": (
        lambda: workbook(f"<row>{CELL * 900}</row>{'<row/>' * 1_000_000}<row>{CELL}</row>"),
        "20,000,000 cells in a sheet",
    ),
    "workbook": (lambda: padded_workbook("xl/more.xml", 501), "500,000,000 bytes in an unpacked workbook"),
    "workbook text": (lambda: padded_workbook("xl/sharedStrings.xml", 101), "100,000,000 bytes of text"),
}


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_CPU_S, CAP_CPU_S))


def build_capped(path):
    output = path.with_name("calls.duckdb")
    return run_cli("build", path, "-o", output, "--only", "calls", "--threads", 1, preexec_fn=cap)


@pytest.fixture(autouse=True)
def one_blas_thread(monkeypatch):
    """Each thread's buffer counts against the cap."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


@pytest.mark.parametrize("name", OVERSIZED)
def test_an_input_over_a_limit_is_refused_under_a_memory_cap(write, name):
    make, limit = OVERSIZED[name]
    path = write(make())
    result = build_capped(path)
    assert result.returncode > 0
    assert f"over the limit of {limit}" in result.stderr
    assert "Traceback" not in result.stderr
    assert list(path.parent.iterdir()) == [path]


def test_an_input_at_the_limits_is_read_under_the_same_cap(write):
    header = "caller,callee,start" + "".join(f",x{n}" for n in range(997))
    row = ("a,b,2024-05-06 10:00:00" + "," * 997).ljust(100_000, "x")
    assert "kept 1 call" in build_capped(write(f"{header}\n{row}\n")).stdout
