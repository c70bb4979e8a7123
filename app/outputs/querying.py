"""Ad-hoc SQL on a results file."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import calltide.udf
from calltide.database.quoting import literal
from calltide.database.spreadsheets import FORMULA, guard_text
from calltide.database.store import open_results
from calltide.errors import CalltideError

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
    with executed(Path(database), sql) as rows, TemporaryDirectory() as folder:
        path = Path(folder) / "rows"
        if format == "table":
            rows.show(max_rows=TABLE_ROWS, max_width=shutil.get_terminal_size((10_000, 0)).columns)
            return
        if format == "csv":
            guard_text(rows, FORMULA).write_csv(str(path))
        else:
            rows.query("result_rows", f"copy result_rows to {literal(path)} (format json, array)")
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
