"""Registers the UDFs on a connection, with their rows on a pool of threads."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, get_type_hints

from duckdb.func import ARROW, SPECIAL

import calltide.udf
from calltide.database.quoting import identifier, literal
from calltide.database.session import Connection, value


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
