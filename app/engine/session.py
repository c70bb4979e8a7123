"""DuckDB connections as Calltide uses them: offline, within limits, and with UDFs on a pool of threads."""

import glob
import inspect
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import duckdb
from duckdb.func import ARROW, SPECIAL

import calltide.udf
from calltide.errors import CalltideError

Connection = duckdb.DuckDBPyConnection

DUCKDB_SHARE = 0.7  # Of the memory limit. The rest is for Python and the UDFs.
LEAST_MEMORY = 256_000_000
MOST_UNSAVED = 512_000_000


def literal(value: object) -> str:
    """A value as SQL text, for the statements that take no parameters."""
    return str(duckdb.ConstantExpression(str(value) if isinstance(value, Path) else value))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parquet_rows(paths: Iterable[Path | str]) -> str:
    """A FROM item for exactly these files, whatever characters their paths hold."""
    return f"read_parquet({literal([glob.escape(str(path)) for path in paths])}, hive_partitioning = false)"


def value(con: Connection, sql: str, *parameters: object) -> Any:
    """The one value that a query gives."""
    return con.execute(sql, parameters).fetchall()[0][0]


def column(con: Connection, sql: str, *parameters: object) -> list[Any]:
    return [row[0] for row in con.execute(sql, parameters).fetchall()]


def open_session(threads: int | None = None, spill: Path | None = None) -> Connection:
    """An empty in-memory database. It spills only to the given folder."""
    con = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(spill or ""),
            **({"threads": threads} if threads else {}),
        }
    )
    con.execute("set global TimeZone = 'UTC'; set enable_progress_bar = false")
    return con


def allow_duckdb(con: Connection, n_bytes: float) -> None:
    con.execute(f"set memory_limit = '{int(n_bytes)}B'")


def limit_memory(con: Connection, size: str | None) -> int:
    """Give DuckDB its share of `size`, by default half of the machine's memory. Returns the bytes in all."""
    # DuckDB's own default is 80% of what the machine or the container has.
    half = value(con, "select parse_formatted_bytes(current_setting('memory_limit'))") * 5 // 8
    try:
        total = half if size is None else value(con, "select parse_formatted_bytes(?)", str(size))
    except duckdb.Error:
        total = 0
    if total < LEAST_MEMORY:
        raise CalltideError(f"The memory limit must be a size of 256MB or more, such as 4GB, not {size!r}.")
    allow_duckdb(con, total * DUCKDB_SHARE)
    # A table of few rows with long lists is one row group, which every checkpoint writes anew.
    con.execute(f"set checkpoint_threshold = '{min(total // 8, MOST_UNSAVED)}B'")
    return total


def free_memory(con: Connection, total: int) -> None:
    """Make DuckDB give up most of its cache, which it does only when its limit falls."""
    with suppress(duckdb.OutOfMemoryException):
        allow_duckdb(con, total // 5)
    allow_duckdb(con, total * DUCKDB_SHARE)


@cache
def thread_pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="calltide")


class Udfs:
    """Registers UDFs on a connection when they are first needed."""

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.pool = thread_pool(value(con, "select current_setting('threads')"))
        self.registered: set[str] = set()
        self.on_row: Callable[[float], object] = lambda share_of_batch: None

    def map_rows(self, function: Callable[..., Any], rows: list[tuple[Any, ...]]) -> Iterator[Any]:
        for done, result in enumerate(self.pool.map(function, rows), start=1):
            self.on_row(done / len(rows))
            yield result

    def register(self, names: Iterable[str]) -> None:
        for name in sorted(set(names) - self.registered):
            self.register_one(name)
            self.registered.add(name)

    def register_one(self, name: str) -> None:
        """DuckDB's functions have no defaults, so a macro with the UDF's name supplies them."""
        import pyarrow as pa

        from calltide.udf.registry import arrow_type, vectorise

        function = calltide.udf.load(name)
        hints = {key: pa.field(key, arrow_type(hint)) for key, hint in get_type_hints(function).items()}
        *argument_types, result_type = self.con.from_arrow(
            pa.Table.from_batches([], pa.schema(hints.values()))
        ).types
        self.con.create_function(
            f"udf_{name}",
            vectorise(function, self.map_rows),
            [*argument_types],
            result_type,
            type=ARROW,
            null_handling=SPECIAL,
        )
        parameters = inspect.signature(function).parameters.values()
        declared = [
            identifier(p.name) + ("" if p.default is p.empty else f" := {literal(p.default)}")
            for p in parameters
        ]
        passed = [f"{identifier(p.name)}::{kind}" for p, kind in zip(parameters, argument_types, strict=True)]
        self.con.execute(
            f"create temp macro {name}({', '.join(declared)}) as udf_{name}({', '.join(passed)})"
        )
