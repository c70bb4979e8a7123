"""Ad-hoc SQL on a results file."""

import re
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import calltide.udf
from calltide.database.quoting import literal
from calltide.database.spreadsheets import FORMULA, guard_text
from calltide.database.store import open_results
from calltide.errors import CalltideError
from calltide.readers.sources import expanded

TABLE_ROWS = 1000


@contextmanager
def executed(path: Path, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """The relation that `sql` gives. Only the UDFs that it names are loaded."""
    with open_results(path, udfs=[name for name in calltide.udf.MODULES if name in sql.lower()]) as con:
        try:
            result = con.sql(sql)
            yield con.sql("select 'done' as status") if result is None else result
        except duckdb.Error as error:
            raise CalltideError(str(error).partition("\n\nAt:")[0]) from None


def print_query(database: str, sql: str, format: str) -> None:
    """Print a query's rows. A table leaves out the middle of a long result; CSV and JSON have every row."""
    with TemporaryDirectory() as folder:
        # This thread only waits, so that Ctrl-C reaches it however long a UDF runs.
        ThreadPoolExecutor(1).submit(
            print_rows, expanded(database), sql, format, Path(folder) / "rows"
        ).result()


def print_rows(database: Path, sql: str, format: str, scratch: Path) -> None:
    with executed(database, sql) as rows:
        if format == "table":
            rows.show(max_rows=TABLE_ROWS, max_width=shutil.get_terminal_size((10_000, 0)).columns)
            sys.stdout.flush()
            return
        if format == "csv":
            guard_text(rows, FORMULA).write_csv(str(scratch))
        else:
            rows.query("result_rows", f"copy result_rows to {literal(scratch)} (format json, array)")
    with scratch.open("rb") as file:
        sys.stdout.buffer.writelines(file if format == "csv" else map(valid_json, file))


def valid_json(line: bytes) -> bytes:
    """JSON has no NaN or infinity, so they become null."""
    if b"NaN" not in line and b"Infinity" not in line:
        return line
    return re.sub(rb'("(?:[^"\\]|\\.)*")|-?(NaN|Infinity)', lambda found: found[1] or b"null", line)
