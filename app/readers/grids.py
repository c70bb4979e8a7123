"""Any source as a grid of cells, with a sample from which to work out its layout."""

import csv
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from glob import escape, has_magic
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb

from calltide.errors import CalltideError
from calltide.readers import limits, text, workbook
from calltide.readers.sources import Source
from calltide.readers.text import Row

SAMPLE_ROWS = 250
ZONED = "TIMESTAMP WITH TIME ZONE"


@dataclass(frozen=True)
class Grid:
    source: Source
    container: str  # text, JSON lines, JSON, Excel, Parquet, table or empty.
    version: tuple[int, int] | None = None  # A file's size and time of change.
    encoding: str = ""
    separator: str = ""
    suits_duckdb: bool = False  # Its first lines are text that DuckDB reads as Python does.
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
    except UnicodeError as error:
        raise CalltideError(
            f"Cannot read {name}: part of it is in another encoding. Name that, as in --encoding cp1252."
        ) from error
    except (
        *(EOFError, csv.Error, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
        *(duckdb.InvalidInputException, duckdb.ConversionException, duckdb.NotImplementedException),
    ) as error:
        raise CalltideError(f"Cannot read {name}: it is damaged ({str(error).splitlines()[0]}).") from error
    except OSError as error:
        if error.errno and error.filename != str(source):
            raise
        raise CalltideError(f"Cannot read {name}: {error.strerror or error}.") from error


def samples(
    con: duckdb.DuckDBPyConnection, source: Source, encoding: str | None
) -> list[tuple[Grid, list[Row]]]:
    """The first rows of the source: of each sheet, if it is a workbook."""
    if not isinstance(source, Path):
        return [_typed_sample(con, Grid(source, "table"))]
    if "\\" in "".join(source.absolute().parts[1:]) and has_magic(str(source.absolute())):
        raise CalltideError("DuckDB cannot open a path with both a backslash and *, ? or [. Rename it.")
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
        head = file.read(1 << 21)
    encoding = encoding or text.detect_encoding(head)
    if not encoding:
        raise CalltideError(
            "it is not text, Parquet or an Excel workbook. Unpack it, export it as CSV, or give --encoding."
        )
    grid = replace(grid, encoding=encoding)
    opening = head[: 1 << 16].decode(encoding, "replace").lstrip("\ufeff \t\r\n")
    is_utf8 = encoding.startswith("utf-8")
    if container := text.json_container(opening):
        if path.suffix.lower() in (".jsonl", ".ndjson") and opening.startswith("{"):
            container = "JSON lines"
        return replace(grid, container=container, suits_duckdb=is_utf8 and container == "JSON lines")
    lines = list(islice((line for line in text.lines(path, encoding) if line[1].strip()), 60))
    separator = text.detect_separator([line for line in lines if not text.COMMENT.match(line[1])] or lines)
    # DuckDB sees a quote after one space, but not after more.
    has_padded_quotes = re.search(re.escape(separator) + '  +"', opening)
    return replace(grid, separator=separator, suits_duckdb=is_utf8 and not has_padded_quotes)


def first_rows(found: Iterator[Row]) -> list[Row]:
    sample = []
    for line, cells in islice((row for row in found if "".join(row[1]).strip()), SAMPLE_ROWS):
        limits.enforce_columns(len(cells))
        sample.append((line, [cell.strip().encode(errors="replace").decode() for cell in cells]))
    return sample


def typed_table(con: duckdb.DuckDBPyConnection, grid: Grid) -> duckdb.DuckDBPyRelation:
    if isinstance(grid.source, Path):
        return con.read_parquet(escape(str(grid.source.absolute())), hive_partitioning=False)
    return con.from_arrow(grid.source)


def _typed_sample(con: duckdb.DuckDBPyConnection, grid: Grid) -> tuple[Grid, list[Row]]:
    table = typed_table(con, grid)
    limits.enforce_columns(len(table.columns))
    grid = replace(grid, types=[str(kind).replace("TIMESTAMPTZ_NS", ZONED) for kind in table.types])
    if ZONED in grid.types:
        grid = replace(grid, zones=[getattr(kind, "tz", None) for kind in arrow_types(grid)])
    return grid, _typed_rows(table.limit(SAMPLE_ROWS))


def arrow_types(grid: Grid) -> list[Any]:
    """These know zones and units that DuckDB drops."""
    import pyarrow.parquet

    source = grid.source
    return (pyarrow.parquet.read_schema(source) if isinstance(source, Path) else source.schema).types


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
        found = _typed_rows(typed_table(con, grid)) if grid.types else rows(grid)
        return [(line, [cell.strip() for cell in cells]) for line, cells in found]
    return []


def is_comment(cells: list[str], width: int) -> bool:
    """A dialled number may start with # too, so a full row is a comment only if a space follows the mark."""
    mark = text.COMMENT.match(cells[0])
    return bool(mark and (len(cells) != width or cells[0][mark.end() :][:1] in ("", " ")))
