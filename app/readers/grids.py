"""Any source as a grid of cells: a sample for working out its layout, and a scan of all its rows."""

import csv
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from glob import escape
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from calltide.errors import CalltideError
from calltide.readers import limits, text, workbook
from calltide.readers.sources import Source
from calltide.readers.text import Row

SAMPLE_ROWS = 250
_COMMENT = re.compile(r"\s*(#|%|//|```)")
_IRREGULAR = "irregular row"
T = TypeVar("T")


@dataclass(frozen=True)
class Grid:
    source: Source
    container: str  # text, JSON lines, JSON, Excel, Parquet, table or empty.
    version: tuple[int, int] | None = None  # A file's size and time of change.
    encoding: str = ""
    separator: str = ""
    sheets: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # DuckDB's, where the source has types.
    zones: list[str | None] = field(default_factory=list)  # Of typed columns that carry one.

    def type_of(self, column: int) -> str:
        return self.types[column] if self.types else "VARCHAR"


@dataclass(frozen=True)
class Body:
    """Where the records are in a grid."""

    first_line: int
    width: int
    header: list[str]


def name_of(source: Source) -> str:
    return (
        source.name.encode(errors="surrogateescape").decode(errors="replace")
        if isinstance(source, Path)
        else "table"
    )


@contextmanager
def blaming(source: Source) -> Iterator[None]:
    """Names the source in whatever goes wrong while it is read."""
    name = source if isinstance(source, Path) else "the table"
    try:
        yield
    except CalltideError as error:
        raise CalltideError(f"Cannot read {name}: {error}") from error
    except (
        *(EOFError, UnicodeError, csv.Error, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
        *(duckdb.InvalidInputException, duckdb.ConversionException, duckdb.NotImplementedException),
    ) as error:
        raise CalltideError(f"Cannot read {name}: it is damaged ({str(error).splitlines()[0]}).") from error
    except OSError as error:
        if error.errno and error.filename != str(source):
            raise
        raise CalltideError(f"Cannot read {name}: {error.strerror or error}.") from error


def literal(value: object) -> str:
    """A SQL string that holds the value as text."""
    return "'" + str(value).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def samples(
    con: duckdb.DuckDBPyConnection, source: Source, encoding: str | None
) -> list[tuple[Grid, list[Row]]]:
    """The first rows of the source: of each sheet, if it is a workbook."""
    if not isinstance(source, Path):
        return [_typed_sample(con, Grid(source, "table"))]
    status = source.stat()
    grid = Grid(source, "text", (status.st_size, status.st_mtime_ns))
    with source.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return [_typed_sample(con, replace(grid, container="Parquet"))]
    if workbook.is_workbook(source, magic):
        workbook.check_size(source)
        grid = replace(grid, container="Excel")
        return [(replace(grid, sheets=[name]), first_rows(found)) for name, found in workbook.sheets(source)]
    grid = _text_grid(source, grid, encoding)
    return [(grid, first_rows(rows(grid)))]


def _text_grid(path: Path, grid: Grid, encoding: str | None) -> Grid:
    with text.open_bytes(path) as file:
        head = file.read(1 << 18)
    grid = replace(grid, encoding=encoding or text.detect_encoding(head))
    opening = head[: 1 << 12].decode(grid.encoding, "replace").lstrip("\ufeff \t\r\n")
    if head[257:262] == b"ustar" or len(re.findall("[\x01-\x08\x0e-\x19]", opening)) > len(opening) / 50:
        raise CalltideError("it is not text, Parquet or an Excel workbook. Unpack it, or export it as CSV.")
    if re.match(r'\[\s*[{\]]|\{\s*"[^"]*"\s*:', opening):
        is_lines = re.match(r'\{(?!\s*"\w+"\s*:\s*\[\s*\{).*\}\s*[\r\n]\s*[^\]},\s]', opening) or (
            opening[0] == "{" and path.suffix.lower() in (".jsonl", ".ndjson")
        )
        return replace(grid, container="JSON lines" if is_lines else "JSON")
    lines = list(islice((line for line in text.lines(path, grid.encoding) if line[1].strip()), 60))
    uncommented = [line for line in lines if not _COMMENT.match(line[1])]
    return replace(grid, separator=text.detect_separator(uncommented or lines))


def first_rows(found: Iterator[Row]) -> list[Row]:
    sample = []
    for line, cells in islice((row for row in found if "".join(row[1]).strip()), SAMPLE_ROWS):
        limits.enforce_columns(len(cells))
        sample.append((line, [cell.strip() for cell in cells]))
    return sample


def _typed(con: duckdb.DuckDBPyConnection, grid: Grid) -> duckdb.DuckDBPyRelation:
    if isinstance(grid.source, Path):
        return con.read_parquet(escape(str(grid.source.absolute())), hive_partitioning=False)
    return con.from_arrow(grid.source)


def _typed_sample(con: duckdb.DuckDBPyConnection, grid: Grid) -> tuple[Grid, list[Row]]:
    table = _typed(con, grid)
    limits.enforce_columns(len(table.columns))
    grid = replace(grid, types=[str(kind) for kind in table.types])
    if "TIMESTAMP WITH TIME ZONE" in grid.types:
        import pyarrow.parquet

        is_file = isinstance(grid.source, Path)
        schema = pyarrow.parquet.read_schema(grid.source) if is_file else grid.source.schema  # type: ignore[union-attr]
        grid = replace(grid, zones=[getattr(column.type, "tz", None) for column in schema])
    return grid, _typed_rows(table.limit(SAMPLE_ROWS))


def _typed_rows(table: duckdb.DuckDBPyRelation) -> list[Row]:
    texts = table.project("coalesce(columns(*)::varchar, '')").fetchall()
    return list(enumerate(map(list, [table.columns, *texts])))


def rows(grid: Grid) -> Iterator[Row]:
    """Every row of a source that has no types. Lines run on from one sheet to the next."""
    if grid.container == "empty":
        return iter(())
    path = Path(grid.source)
    if grid.container == "Excel":
        found = chain.from_iterable(found for name, found in workbook.sheets(path) if name in grid.sheets)
        return enumerate((cells for _, cells in found), 1)
    if grid.container == "text":
        return text.split(text.lines(path, grid.encoding), grid.separator)
    read = text.json_lines if grid.container == "JSON lines" else text.json_document
    return text.json_rows(read(path, grid.encoding))


def all_rows(con: duckdb.DuckDBPyConnection, path: Path, encoding: str | None) -> list[Row]:
    """Every row of a small file."""
    for grid, _ in samples(con, path, encoding):
        found = _typed_rows(_typed(con, grid)) if grid.types else rows(grid)
        return [(line, [cell.strip() for cell in cells]) for line, cells in found]
    return []


def is_comment(cells: list[str], width: int) -> bool:
    """A dialled number may start with # too, so a full row is a comment only if a space follows the mark."""
    mark = _COMMENT.match(cells[0])
    return bool(mark and (len(cells) != width or cells[0][mark.end() :][:1] in ("", " ")))


def scan(
    con: duckdb.DuckDBPyConnection,
    grid: Grid,
    body: Body,
    columns: list[int],
    scratch: Path,
    use: Callable[[str], tuple[int, T]],
) -> T:
    """Calls `use` with a query of `line_offset` and the columns `c0`, `c1`... It returns a row count and a result.

    A row's line is its position from 0 plus its `line_offset`. DuckDB reads a regular file itself, in parallel.
    If it objects, or does not make one row of each line, the file is first copied in a regular form.
    """
    if grid.types:
        _typed(con, grid).project(f"1::bigint as line_offset, {_by_position(columns)}").create_view(
            "typed_source"
        )
        try:
            return use("from typed_source")[1]
        finally:
            con.execute("drop view typed_source")
    if query := _direct_query(grid, body, columns):
        try:
            n_rows, result = use(query)
            if n_rows == _count_lines(Path(grid.source)) - body.first_line + 1:
                return result
        except duckdb.Error as error:
            if not re.search(f"CSV|{_IRREGULAR}", str(error)):
                raise
    try:
        _copy_regular(grid, body, columns, scratch)
        types = {"line_offset": "bigint"} | {f"c{column}": "varchar" for column in columns}
        return use(f"from {_read_csv(scratch, types, ',')}, compression = 'none', max_line_size = 2000000)")[
            1
        ]
    finally:
        scratch.unlink(missing_ok=True)


def _by_position(columns: list[int]) -> str:
    return ", ".join(f"#{column + 1} as c{column}" for column in columns)


def read_parquet(paths: list[Path]) -> str:
    files = ", ".join(literal(escape(str(path.absolute()))) for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false)"


def parquet_cells(path: Path, columns: list[int]) -> str:
    """A query of a Parquet file's columns. Its `line_offset` is the row's whole number, from 1."""
    return f"select file_row_number + 1 as line_offset, {_by_position(columns)} from {read_parquet([path])}"


def _read_csv(path: Path, types: dict[str, str], separator: str) -> str:
    """An unclosed call of read_csv, with nothing left for DuckDB to guess."""
    return (
        f"read_csv({literal(escape(str(path.absolute())))}, columns = {types}, delim = {literal(separator)}, "
        """quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false"""
    )


def _direct_query(grid: Grid, body: Body, columns: list[int]) -> str | None:
    if grid.container != "text" or grid.encoding != "utf-8" or not str(grid.source).isprintable():
        return None
    path = Path(grid.source)
    compression = text.compression_of(path)
    if compression not in (None, "gzip", "zstd"):
        return None
    types = {f"c{column}": "varchar" for column in range(body.width)}
    separator = grid.separator if len(grid.separator) == 1 else " "
    return f"""
        select {body.first_line}::bigint as line_offset, {", ".join(f"c{column}" for column in columns)}
        from {_read_csv(path, types, separator)}, skip = {body.first_line - 1},
            compression = '{compression or "none"}', max_line_size = {limits.LINE_CHARACTERS})
        where case
            when c0 >= '0' or c0 ^@ '+' then true
            when c0 ^@ '#' or c0 ^@ '%' or c0 ^@ '//' or trim(concat({", ".join(f"c{c}" for c in columns)})) = ''
                then error('{_IRREGULAR}')
            else true
        end"""


def _count_lines(path: Path) -> int:
    """Lines up to the last one that is not empty."""
    n_breaks = n_trailing = 0
    with text.open_bytes(path) as file:
        while chunk := file.read(1 << 20):
            n_breaks += chunk.count(b"\n")
            content = chunk.rstrip(b"\r\n")
            n_trailing = chunk.count(b"\n", len(content)) + (0 if content else n_trailing)
    return n_breaks - n_trailing + 1


def _copy_regular(grid: Grid, body: Body, columns: list[int], target: Path) -> None:
    """Leaves out blank rows and comments. A row with cells to spare has slipped, so it is written empty."""

    def records() -> Iterator[list[Any]]:
        position = 0
        for line, cells in rows(grid):
            if line < body.first_line or not "".join(cells).strip():
                continue
            if grid.container in ("text", "Excel") and is_comment(cells, body.width):
                continue
            if len(cells) != body.width:
                cells = (
                    [""] * body.width if "".join(cells[body.width :]).strip() else cells + [""] * body.width
                )
            yield [line - position, *[cells[column] for column in columns]]
            position += 1

    with target.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(records())
