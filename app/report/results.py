"""The report's view of a results file: SELECT only, with no way to any other file."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from calltide.database import store
from calltide.database.quoting import identifier, literal
from calltide.database.session import Connection, open_session
from calltide.database.spreadsheets import guard_text

MEMORY_LIMIT = "2GB"
PLAIN_TYPES = re.compile(
    r"boolean|u?(tinyint|smallint|integer|bigint)|hugeint|float|double|decimal|date|timestamp"
)


class NotBuiltError(Exception):
    """A query names a table or macro, the argument, that the file lacks."""


@dataclass(frozen=True)
class Rows:
    """A query's result, with SQL that gives it again. `is_cut` says that the query has more rows."""

    sql: str
    table: pa.Table
    is_cut: bool = False

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def frame(self) -> pd.DataFrame:
        fields = [f.with_type(pa.float64()) if pa.types.is_decimal(f.type) else f for f in self.table.schema]
        return self.table.cast(pa.schema(fields)).to_pandas()

    @property
    def filled(self) -> pa.Table:
        """The columns that hold something."""
        return self.table.select([n for n in self.table.column_names if self.table[n].null_count < len(self)])

    def pairs(self) -> dict[Any, Any]:
        """The second column by the first."""
        return dict(zip(*self.table.to_pydict().values(), strict=True))

    def as_csv(self) -> bytes:
        """The rows for a spreadsheet, in which no text becomes a formula or a number."""
        file = io.BytesIO()
        with open_session() as con:
            csv.write_csv(guard_text(con.from_arrow(self.table)).to_arrow_table(), file)
        return file.getvalue()


def plainly(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Turn lists, intervals and all else that a grid or a CSV file cannot hold into text."""
    columns = [
        f"#{place}{'' if PLAIN_TYPES.fullmatch(kind.id) else '::varchar'} as {identifier(name)}"
        for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), start=1)
    ]
    return rows.project(", ".join(columns))


def tables_in(sql: str) -> list[str]:
    return re.findall(r"(?:from|join)\s+(?:internal\.)?(\w+)", sql.lower())


class Results:
    """An open results file."""

    def __init__(self, con: Connection, path: Path, recipe: store.Recipe) -> None:
        self.con = con
        self.path = path
        self.recipe = recipe
        self.tables_read: set[str] = set()
        self.select = cache(self.run)  # Several charts can draw one query.

    def run(self, sql: str, limit: int | None = None) -> Rows:
        """Run anybody's SQL. DuckDB's `query` takes one SELECT, and nothing in it that writes."""
        relation = plainly(self.con.table_function("query", [sql]))
        table = (relation if limit is None else relation.limit(limit + 1)).to_arrow_table()
        return Rows(sql, table.slice(0, limit), is_cut=limit is not None and len(table) > limit)

    def rows(self, sql: str, limit: int | None = None, **values: object) -> Rows:
        """Run a page's SQL. Values are written in for each $name, so a reader can paste what is shown."""
        text = re.sub(r"\$(\w+)", lambda name: literal(values[name[1]]), dedent(sql).strip())
        self.tables_read.update(tables_in(sql))
        try:
            return self.select(text, limit)
        except duckdb.CatalogException as error:
            if missing := re.search(r'with name "?([\w.]+)"? does not exist', str(error)):
                raise NotBuiltError(missing[1]) from None
            raise

    def one(self, sql: str, **values: object) -> dict[str, Any]:
        """The first row by column name. Empty if there is none."""
        return next(iter(self.rows(sql, 1, **values).table.to_pylist()), {})

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.one("from settings")

    @cached_property
    def has_dates(self) -> bool:
        """False where the log's dates and weekdays are made up."""
        return self.one("select has_real_dates() as has_dates")["has_dates"]

    @cached_property
    def noun(self) -> str:
        """What one row of `calls` is: a call, a text or an event."""
        return self.one("select noun from internal.closing_counts")["noun"]

    @property
    def nouns(self) -> str:
        """For a title."""
        return f"{self.noun.capitalize()}s"

    @property
    def methods(self) -> str:
        return " ".join(
            self.rows("select position, sentence from methods order by position").pairs().values()
        )

    def comments_for(self, sql: str) -> dict[str, str]:
        """What the columns of the tables that `sql` reads mean. The first table named has the say."""
        return self.rows(
            """
            select column_name, arg_min(comment, list_position($tables, table_name))
            from duckdb_columns()
            where database_name = current_database() and list_contains($tables, table_name) and comment <> ''
            group by column_name
            """,
            tables=["", *tables_in(sql)],
        ).pairs()


@contextmanager
def open_report(path: Path, seconds: float = 0) -> Iterator[Results]:
    """Open the file as it is now. Nothing holds it afterwards, so builds and other writers are free to work.

    A query may take at most `seconds`, if given.
    """
    with store.explaining_damage(path), open_session() as con:
        recipe = store.attach(con, path, "results")
        seal = {
            "memory_limit": MEMORY_LIMIT,
            "max_execution_time": int(seconds * 1000),
            "autoload_known_extensions": False,
            "allowed_directories": [recipe.calls_dir] if recipe.calls_dir else [],
            "enable_external_access": False,
            "disabled_filesystems": "" if recipe.calls_dir else "LocalFileSystem",
            "lock_configuration": True,
        }
        con.execute("use results")
        for name, setting in seal.items():
            con.execute(f"set {name} = {literal(setting)}")
        yield Results(con, path, recipe)
