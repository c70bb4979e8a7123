"""The one way in: whatever holds the rows, they become cells `c0`, `c1`... with their `line`."""

import csv
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from glob import has_magic
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb

from calltide.database.quoting import literal, parquet_rows
from calltide.database.session import Connection, column
from calltide.errors import CalltideError
from calltide.readers import android, limits, rules, text, workbook
from calltide.readers.sources import Source
from calltide.readers.text import Arrow, Row

HEAD_ROWS = 250
_BLOCK_CHARACTERS, _BLOCK_ROWS = 1 << 21, 50_000
_RECORD = "if(suffix(c0, '}'), c0, rtrim(c0, ' ,'))"  # A line of JSON.


@dataclass(frozen=True)
class Container:
    source: Source
    kind: str  # text, JSON lines, JSON, XML, Excel, Parquet or table.
    encoding: str = ""
    separator: str = ""
    sheets: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # DuckDB's, where the source has types.

    def type_of(self, column: int) -> str:
        return self.types[column] if self.types else "VARCHAR"

    def arrow_type(self, column: int) -> Any:
        """This knows zones and units that DuckDB drops."""
        import pyarrow.parquet

        if not isinstance(self.source, Path):
            return self.source.schema.types[column]
        with self.source.open("rb") as file:
            return pyarrow.parquet.read_schema(file).types[column]


@dataclass(frozen=True)
class Body:
    """Where the records are in a container."""

    first_line: int
    width: int  # The most cells that a row should have.
    usual_width: int
    header: list[str]


_LINES = Body(1, 1, 1, [])  # JSON has a record in the one cell of each row.


def name_of(source: Source) -> str:
    name = source.name if isinstance(source, Path) else "table"
    return name.encode(errors="surrogateescape").decode(errors="replace")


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


def heads(
    con: Connection, source: Source, encoding: str | None, is_list: bool = False
) -> list[tuple[Container, list[Row]]]:
    """The first rows of the source: of each sheet, if it is a workbook. Names of columns are line 0."""
    if not isinstance(source, Path):
        return [_typed_head(con.from_arrow(source), Container(source, "table"))]
    with source.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        if "\\" in "".join(source.absolute().parts[1:]) and has_magic(str(source.absolute())):
            raise CalltideError("DuckDB cannot open a path with both a backslash and *, ? or [. Rename it.")
        return [
            _typed_head(con.sql(f"from {parquet_rows([source.absolute()])}"), Container(source, "Parquet"))
        ]
    if workbook.is_workbook(source, magic):
        workbook.check_size(source)
        return [(Container(source, "Excel", sheets=(n,)), head(rows)) for n, rows in workbook.sheets(source)]
    encoding = encoding or text.detect_encoding(source)
    with text.open_text(source, encoding) as file:
        opening = file.read(1 << 17).replace("\ufeff", "")
    if re.match(r"\s*(<[?!].*?>\s*)*<(calls|smses)\b", opening, re.DOTALL):
        return [(Container(source, "XML", encoding), head(android.rows(source, encoding)))]
    if kind := _json_kind(opening, source):
        return [_json_head(con, Container(source, kind, encoding))]
    separator = text.detect_separator(opening, is_list)
    return [
        (Container(source, "text", encoding, separator), head(text.first_rows(source, encoding, separator)))
    ]


def head(rows: Iterable[Row]) -> list[Row]:
    sample = []
    for line, cells in islice((row for row in rows if "".join(row[1]).strip()), HEAD_ROWS):
        limits.enforce_columns(len(cells))
        sample.append((line, [cell.strip() for cell in cells]))
    return sample


def _typed_head(table: duckdb.DuckDBPyRelation, container: Container) -> tuple[Container, list[Row]]:
    limits.enforce_columns(len(table.columns))
    texts = table.limit(HEAD_ROWS).project("coalesce(columns(*)::varchar, '')").fetchall()
    types = tuple(str(kind) for kind in table.types)
    return replace(container, types=types), list(enumerate(map(list, [table.columns, *texts])))


def _json_kind(opening: str, path: Path) -> str | None:
    """In JSON lines, the first line is a whole record, and no page of records."""
    first = next(
        (line for line in opening.split("\n") if line.strip() and not re.match(text.COMMENT, line)), ""
    )
    is_record = re.fullmatch(r'\s*\{\s*".*\}[\s,]*', first) and not re.search(r'\[\s*\{([^{}]*":){3}', first)
    if is_record or (path.suffix.lower() in (".jsonl", ".ndjson") and first.lstrip().startswith("{")):
        return "JSON lines"
    return "JSON" if re.match(r'\s*(\[\s*[{\]]|\{\s*"[^"]*"\s*:)', opening) else None


def _json_document(path: Path, encoding: str) -> Iterator[Row]:
    """The records of a JSON array, or of the longest array in an object, as an API returns them."""
    with text.open_text(path, encoding) as file:
        whole = file.read(limits.JSON_DOCUMENT_CHARACTERS + 1)
    remedy = "Write one record per line (JSON lines), which has no limit."
    limits.enforce(len(whole), limits.JSON_DOCUMENT_CHARACTERS, "characters of JSON", remedy)
    try:
        document = json.loads(whole.lstrip("\ufeff"), parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise CalltideError(f"it is neither JSON nor JSON lines ({error}).") from error
    if isinstance(document, dict):
        arrays = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        document = max((array for array in arrays if len(array[0]) > 2), key=len, default=[document])
    return ((line, [json.dumps(record, ensure_ascii=False)]) for line, record in enumerate(document, 1))


def _json_head(con: Connection, container: Container) -> tuple[Container, list[Row]]:
    con.register("block", next(_blocks(container, _LINES, 1 << 20), text.as_table([], 1)))
    found = column(
        con, f"select unnest(try(json_keys({_RECORD}))) from (from block order by line limit 1000)"
    )
    keys = list(dict.fromkeys(found))
    limits.enforce_columns(len(keys))
    query = (
        f"select line, {_json_cells(keys)} as cells from block where cells notnull order by line limit 1000"
    )
    rows = con.execute(query).fetchall() if keys else []
    con.unregister("block")
    return container, head([(0, keys), *((line, [cell or "" for cell in cells]) for line, cells in rows)])


def _json_cells(keys: list[str]) -> str:
    pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
    return f"try(json_extract_string({_RECORD}, {literal(pointers)}))"


def _blocks(container: Container, body: Body, size: int, read: Sequence[int] = ()) -> Iterator[Arrow]:
    path, width = Path(container.source), max(body.width, body.usual_width)
    if container.kind in ("text", "JSON lines"):
        for numbers, block in text.blocks(path, container.encoding, size):
            table = text.split(
                numbers, block, container.separator or text.WHOLE_LINES, body.usual_width, width
            )
            if text.UNDECODED in block and any(
                text.UNDECODED in (cell or "") for c in read for cell in table[f"c{c}"].to_pylist()
            ):
                raise CalltideError("part of it is in another encoding. Name that, as in --encoding cp1252.")
            yield table
        return
    rows: Iterator[Row]
    if container.kind == "Excel":  # Lines run on from one sheet to the next.
        sheets = (found for name, found in workbook.sheets(path) if name in container.sheets)
        rows = enumerate((cells for _, cells in chain.from_iterable(sheets)), 1)
    else:
        rows = (android.rows if container.kind == "XML" else _json_document)(path, container.encoding)
    while some := list(islice(rows, _BLOCK_ROWS)):
        yield text.as_table(some, width)


@contextmanager
def _streaming(
    con: Connection, alike: Sequence[Container], body: Body, read: Sequence[int]
) -> Iterator[None]:
    """Offers the containers' blocks to one query, as `blocks`. DuckDB would garble what they raise."""
    import pyarrow

    schema = text.as_table([], max(body.width, body.usual_width)).schema
    errors: list[BaseException] = []

    def batches() -> Iterator[Arrow]:
        try:
            for index, container in enumerate(alike):
                with blaming(container.source):
                    for block in _blocks(container, body, _BLOCK_CHARACTERS, read):
                        indexes = text.integers([index], len(block))
                        yield from (
                            block.select(schema.names).append_column("file_index", indexes).to_batches()
                        )
        except BaseException as error:
            errors.append(error)

    reader = pyarrow.RecordBatchReader.from_batches(
        schema.append(pyarrow.field("file_index", "int64")), batches()
    )
    con.register("blocks", reader)
    yield
    con.unregister("blocks")
    if errors:
        raise errors[0]


@contextmanager
def cells(con: Connection, alike: Sequence[Container], body: Body, columns: Sequence[int]) -> Iterator[str]:
    """A query for `file_index`, `line`, `n_cells` and the columns, which can be run once.

    A row with surplus cells counts one too many, or two if digits follow the last column that is read.
    """
    first = alike[0]
    if first.types:
        picked = "null::bigint as n_cells, " + ", ".join(f"#{column + 1} as c{column}" for column in columns)
        with blaming(first.source):
            if first.kind == "Parquet":
                files = parquet_rows(Path(each.source).absolute() for each in alike)
                yield f"select file_index, file_row_number + 1 as line, {picked} from {files}"
                return
            con.register("blocks", first.source)
            yield f"select 0 as file_index, row_number() over () as line, {picked} from blocks"
            con.unregister("blocks")
        return
    if not first.kind.startswith("JSON"):
        surplus = ", ".join(
            f"c{column}" for column in range(body.width, max(body.width, body.usual_width) + 1)
        )
        rows = f"""select * exclude (n_cells), c0 as _first_cell, case
            when coalesce({surplus}) notnull and trim(concat({surplus})) <> ''
                then {body.width + 1} + coalesce(regexp_full_match(c{max(columns) + 1}, '\\d+'), false)::int
            else least(coalesce(n_cells, {body.usual_width}), {body.width}) end as n_cells from blocks"""
        stream = _streaming(con, alike, body, columns)
    else:
        values = ", ".join(f"_values[{n}] as c{column}" for n, column in enumerate(columns, 1))
        rows = f"""select *, {values} from (select file_index, line, null as n_cells, c0 as _c0,
            c0 as _first_cell,
            {_json_cells([body.header[c] for c in columns])} as _values from blocks)"""
        stream = _streaming(con, alike, _LINES, [0])
    rows = rules.apply(rows, "rows", first_line=body.first_line, width=body.width, comment=text.COMMENT)
    with stream:
        yield f"select file_index, line, n_cells, {', '.join(f'c{c}' for c in columns)} from ({rows})"
