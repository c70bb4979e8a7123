"""Hands all the rows of a grid to DuckDB."""

import csv
import re
from collections.abc import Callable, Iterator
from glob import escape
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from calltide.database.quoting import literal, parquet_rows
from calltide.readers import limits, text
from calltide.readers.grids import Body, Grid, is_comment, rows, typed_table

_IRREGULAR = "irregular row"
_SCRATCH_DIALECT = r"compression = 'none', new_line = '\r\n', max_line_size = 2000000"
T = TypeVar("T")


def scan(
    con: duckdb.DuckDBPyConnection,
    grid: Grid,
    body: Body,
    columns: list[int],
    scratch: Path,
    use: Callable[[str], tuple[int, T]],
) -> T:
    """Calls `use` with a query of `line_offset`, `c0`, `c1`... It returns its count of rows and a result.

    A row's line is its position from 0 plus its `line_offset`. DuckDB reads a regular file itself, in
    parallel. If it objects, or does not make one row of each line, the file is copied in a regular form.
    """
    if grid.types:
        typed_table(con, grid).project(f"1::bigint as line_offset, {_by_position(columns)}").create_view(
            "typed_source"
        )
        try:
            return use("from typed_source")[1]
        finally:
            con.execute("drop view typed_source")
    query = _direct_query(grid, body, columns)
    if query and (n_lines := _count_lines(Path(grid.source))):
        try:
            n_rows, result = use(query)
            if n_rows == n_lines - body.first_line + 1:
                return result
        except duckdb.Error as error:
            if not re.search(f"CSV|JSON|{_IRREGULAR}", str(error)):
                raise
    try:
        _copy_regular(grid, body, columns, scratch)
        types = {"line_offset": "bigint"} | {f"c{column}": "varchar" for column in columns}
        return use(f"from {_read_csv(scratch, types, ',')}, {_SCRATCH_DIALECT})")[1]
    finally:
        scratch.unlink(missing_ok=True)


def _by_position(columns: list[int]) -> str:
    return ", ".join(f"#{column + 1} as c{column}" for column in columns)


def parquet_cells(path: Path, columns: list[int]) -> str:
    """A query of a Parquet file's columns. Its `line_offset` is the row's whole number, from 1."""
    file = parquet_rows([path.absolute()])
    return f"select file_row_number + 1 as line_offset, {_by_position(columns)} from {file}"


def _read_csv(path: Path, types: dict[str, str], separator: str) -> str:
    """An unclosed call of read_csv, with nothing left for DuckDB to guess."""
    return (
        f"read_csv({literal(escape(str(path.absolute())))}, columns = {types}, delim = {literal(separator)}, "
        """quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false"""
    )


def _direct_query(grid: Grid, body: Body, columns: list[int]) -> str | None:
    if not grid.suits_duckdb or not str(grid.source).isprintable():
        return None
    path = Path(grid.source).absolute()
    compression = text.compression_of(path) or "none"
    if compression not in ("none", "gzip", "zstd"):
        return None
    if grid.container == "JSON lines":
        return _json_query(path, compression, body.header, columns)
    types = {f"c{column}": "varchar" for column in range(body.width)}
    separator = grid.separator if len(grid.separator) == 1 else " "
    picked = ", ".join(f"c{column}" for column in columns)
    return f"""
        select {body.first_line}::bigint as line_offset, {picked}
        from {_read_csv(path, types, separator)}, skip = {body.first_line - 1},
            compression = '{compression}', max_line_size = {limits.LINE_CHARACTERS})
        where case
            when c0 >= '0' or c0 ^@ '+' then true
            when c0 ^@ '#' or c0 ^@ '%' or c0 ^@ '//' or trim(concat({picked})) = ''
                then error('{_IRREGULAR}')
            else true
        end"""


def _json_query(path: Path, compression: str, keys: list[str], columns: list[int]) -> str | None:
    """None where DuckDB, which ignores their case, could not tell the keys apart."""
    if len({keys[column].lower() for column in columns} - {""}) < len(columns):
        return None
    types = ", ".join(f"{literal(keys[column])}: 'varchar'" for column in columns)
    names = ", ".join(f"c{column}" for column in columns)
    return f"""
        select 1::bigint as line_offset, *
        from read_ndjson(
            {literal(escape(str(path)))}, columns = {{{types}}}, compression = '{compression}',
            records = true, hive_partitioning = false
        ) as records({names})"""


def _count_lines(path: Path) -> int | None:
    """Lines up to the last one that is not empty. None on meeting one that is too long to give to DuckDB."""
    n_breaks = n_trailing = 0
    with text.open_bytes(path) as file:
        while chunk := file.read(1 << 20):
            if len(chunk) > limits.LINE_CHARACTERS and b"\n" not in chunk:
                return None
            n_breaks += chunk.count(b"\n")
            content = chunk.rstrip(b"\r\n")
            n_trailing = chunk.count(b"\n", len(content)) + (0 if content else n_trailing)
    return n_breaks - n_trailing + 1


def _copy_regular(grid: Grid, body: Body, columns: list[int], target: Path) -> None:
    """Leaves out blank rows and comments. A row that has slipped or was cut off is written empty."""
    blank = [""] * body.width

    def records() -> Iterator[list[Any]]:
        position, previous = 0, blank
        for line, cells in rows(grid):
            if line < body.first_line or not "".join(cells).strip():
                continue
            if grid.container in ("text", "Excel") and is_comment(cells, body.width):
                continue
            last = len(cells) - 1
            if len(cells) < body.width:
                is_cut = last in columns and len(cells[last]) < len(previous[last])
                cells = blank if is_cut else cells + blank
            elif "".join(cells[body.width :]).strip():
                cells = blank
            else:
                previous = cells
            yield [line - position, *[cells[column] for column in columns]]
            position += 1

    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(records())
