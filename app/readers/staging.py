"""Parses each source into one row for each of its rows, and keeps them for `parsed_rows`.

| Column | Holds |
|---|---|
| `line` | The row's line in the source |
| `caller`, `callee` | As spelled |
| `logged_by_caller` | In a phone's log, whether the row is outgoing |
| `instant`, `started_at` | The start, in UTC where the zone is known, and on the local clock |
| `ring_s`, `duration_s` | Seconds before the answer, and of talk |
| `cell`, `is_text` | The caller's cell, and whether it is a text |
| `utc_offset_s` | How far ahead of UTC the time says it is |
| `reason` | Why the row is not a call, if it is not |
"""

import codecs
import hashlib
import re
import zoneinfo
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import duckdb

from calltide.database.quoting import literal, parquet_rows
from calltide.database.session import open_session, value
from calltide.errors import CalltideError
from calltide.readers import grids, scanning, times
from calltide.readers.columns import find_roles
from calltide.readers.date_order import open_dates, settle
from calltide.readers.layout import Layout, describe, lay_out, survey
from calltide.readers.options import ReadOptions
from calltide.readers.parsing import OTHER_HEADER, UNREADABLE, Parser
from calltide.readers.sources import Source
from calltide.readers.time_columns import local_zone

# A file this short may be mostly footer, so it is judged together with the other files.
_FEW_ROWS = 10
_LARGE_BYTES = 1_000_000
_UTC, _RELATIVE = "UTC", "relative"  # The clocks that give no local time.


@dataclass(frozen=True)
class Job:
    layout: Layout
    reading: dict[str, str]
    path: Path


@dataclass(frozen=True)
class Staged:
    name: str
    path: Path
    rows: int
    has_local_time: bool
    reading: dict[str, str]
    implied: str  # The columns that the file at `path` leaves out, as SQL.
    query: str | None = None  # Stands in for the file at `path`, where the source needs no copy.
    unreadable: int = 0
    complaint: str = ""  # What to tell the user if too many rows are unreadable.


def stage_all(
    sources: Sequence[Source],
    options: ReadOptions,
    folder: Path,
    run: Callable[[Callable[[duckdb.DuckDBPyConnection, Job], Staged], list[Job]], list[Staged]],
    earlier: Sequence[dict[str, str]] = (),
    usual: ReadOptions | None = None,
) -> list[Staged]:
    """Stages each source. The `earlier` files' readings may settle the order of day and month."""
    options = replace(usual or options, **{k: v for k, v in asdict(options).items() if v is not None})
    with open_session(threads=1) as con:
        _check(con, options)
        jobs = _plan(con, sources, options, folder, earlier)
    staged = run(stage, jobs)
    is_mostly_unreadable = sum(file.unreadable for file in staged) * 2 > sum(file.rows for file in staged)
    for source, file in zip(sources, staged, strict=True):
        if file.unreadable * 2 > file.rows and (file.rows > _FEW_ROWS or is_mostly_unreadable):
            with grids.blaming(source):
                raise CalltideError(file.complaint)
    return staged


def _check(con: duckdb.DuckDBPyConnection, options: ReadOptions) -> None:
    if options.timezone is not None:
        try:
            zoneinfo.ZoneInfo(options.timezone)
            value(con, "select timezone(?, timestamp '2000-01-01')::varchar", options.timezone)
        except (KeyError, ValueError, OSError, duckdb.Error) as error:
            raise CalltideError(
                f"--timezone {options.timezone!r} is not a time zone. Give a name such as Europe/London."
            ) from error
    if options.time_format is not None and options.time_format not in times.COUNTS:
        remedy = f"Give a pattern such as '%d/%m/%Y %H:%M:%S', or one of {', '.join(times.COUNTS)}."
        if "%y" not in options.time_format.lower() or "%Z" in options.time_format:
            raise CalltideError(f"--time-format needs a year (%Y), and cannot read a zone's name. {remedy}")
        try:
            value(con, f"select try_strptime('', {literal(options.time_format)})::varchar")
        except duckdb.Error as error:
            raise CalltideError(
                f"--time-format {options.time_format!r} is not a pattern. {remedy}"
            ) from error
    if options.decimal not in (None, ".", ","):
        raise CalltideError("--decimal is either . or ,")
    try:
        b"0000".decode(codecs.lookup(options.encoding or "utf-8").name, "replace")
    except LookupError as error:
        raise CalltideError(
            f"--encoding {options.encoding!r} is unknown. Give a name such as cp1252."
        ) from error


def _plan(
    con: duckdb.DuckDBPyConnection,
    sources: Sequence[Source],
    options: ReadOptions,
    folder: Path,
    earlier: Sequence[dict[str, str]],
) -> list[Job]:
    surveys = []
    for source in sources:
        with grids.blaming(source):
            grid, table = survey(con, source, options)
            roles = find_roles(table, options)
            scratch = folder / "dates.csv"
            dates = set() if options.time_format else open_dates(con, grid, table, roles["start"][0], scratch)
            surveys.append((grid, table, roles, dates))
    _check_owners([grid.source for grid, _, roles, _ in surveys if "other" in roles and "owner" not in roles])
    orders = settle([dates for *_, dates in surveys], {r["date order"] for r in earlier if "date order" in r})
    jobs = []
    for index, ((grid, table, roles, dates), settled) in enumerate(zip(surveys, orders, strict=True)):
        with grids.blaming(grid.source):
            if not settled and times.orders_allowed(dates) is not None:
                raise times.ambiguous_order(table.values(*roles["start"])[0])
            layout = lay_out(grid, table, roles, options, settled[0] if settled else None)
        reading = describe(layout, table, options) | (
            {"date order settled by": settled[1]} if settled else {}
        )
        # The name changes with the file and its reading, so that a resumed build never takes stale rows.
        digest = hashlib.sha256(repr(layout).encode(errors="replace")).hexdigest()[:16]
        jobs.append(Job(layout, reading, folder / f"rows-{index}-{digest}.parquet"))
    return jobs


def _check_owners(phone_logs: list[Source]) -> None:
    """The logs ann/calls.csv and bob/calls.csv must not become those of one person named calls."""
    paths = [
        log for log in phone_logs if isinstance(log, Path) and re.search("(?i)call|log|export", log.name)
    ]
    names = [path.name for path in paths]
    if len(names) > 1 and len(set(names)) == 1:
        raise CalltideError(
            f"The owner of a phone's log is its file's name, and {len(names)} files are named {names[0]}. "
            "Name each after its owner, or name a column with --owner."
        )


def stage(con: duckdb.DuckDBPyConnection, job: Job) -> Staged:
    layout = job.layout
    parser = Parser(layout)
    with grids.blaming(layout.grid.source):
        query = _in_place(parser)
        if not query:
            _write(con, parser, job.path)
        counts = con.execute(f"""
            select
                case when reason ^@ '{UNREADABLE}' then reason end as fault,
                count(*), min(line), count(utc_offset_s), count(nullif(utc_offset_s, 0))
            from ({query or _written([job.path])})
            group by fault
            order by 2 desc, fault""").fetchall()
        for fault, _, line, *_ in counts:
            if fault == OTHER_HEADER:
                raise CalltideError(f"line {line:,} is a header with other columns. Split the file there.")
    n_rows, n_stated, n_offsets = (sum(row[column] for row in counts) for column in (1, 3, 4))
    faults = [row[:3] for row in counts if row[0]]
    unreadable = sum(count for _, count, _ in faults)
    clock = _clock(layout, n_stated * 2 > n_rows - unreadable, n_offsets > 0)
    return Staged(
        name=grids.name_of(layout.grid.source),
        path=job.path,
        rows=n_rows,
        has_local_time=clock not in (_UTC, _RELATIVE),
        reading=job.reading | {"clock": clock},
        implied="".join(f"{sql} as {name}, " for name, sql in parser.implied().items()),
        query=query,
        unreadable=unreadable,
        complaint=_complaint(parser, unreadable, n_rows, faults[0][0], faults[0][2]) if faults else "",
    )


def parsed_rows(staged: Sequence[Staged]) -> str:
    """A query for the rows of all the sources, with each one's `source_index`, from 0."""
    queries = [
        f"select {i} as source_index, * from ({file.query})" for i, file in enumerate(staged) if file.query
    ]
    for implied in dict.fromkeys(file.implied for file in staged if not file.query):
        written = {
            i: file.path for i, file in enumerate(staged) if not file.query and file.implied == implied
        }
        index = f"{list(written)}[file_index::bigint + 1] as source_index, "
        queries.append(_written(list(written.values()), index + implied))
    return " union all by name ".join(f"({query})" for query in queries)


def _in_place(parser: Parser) -> str | None:
    """A query that reads a large, typed Parquet file where it lies: a copy costs more than the parsing."""
    grid = parser.layout.grid
    if grid.container != "Parquet" or not grid.version or grid.version[0] < _LARGE_BYTES:
        return None
    query = parser.query(scanning.parquet_cells(Path(grid.source), parser.layout.columns))
    return (
        f"select line_offset as line, * exclude (line_offset) from ({query})"
        if parser.is_built_in(query)
        else None
    )


def _write(con: duckdb.DuckDBPyConnection, parser: Parser, path: Path) -> None:
    def copy(cells: str) -> tuple[int, None]:
        # Compression and large dictionaries cost more than they save in a file that is read twice.
        ((n_rows,),) = con.execute(f"""
            copy (
                select columns(lambda name: name not in {list(parser.implied())}) from ({parser.query(cells)})
            ) to {literal(path.absolute())} (
                format parquet, preserve_order true, compression uncompressed, dictionary_size_limit 4096,
                write_bloom_filter false
            )""").fetchall()
        return n_rows, None

    layout = parser.layout
    with parser.registered(con):
        scanning.scan(con, layout.grid, layout.body, layout.columns, path.with_suffix(".csv"), copy)


def _written(paths: list[Path], more_columns: str = "") -> str:
    """Numbering rows while reading would hold DuckDB to one thread, so lines come from the copy."""
    return f"""select {more_columns} file_row_number + line_offset as line, * exclude (line_offset)
        from {parquet_rows(paths)}"""


def _clock(layout: Layout, is_stated: bool, has_offsets: bool) -> str:
    if zone := local_zone(layout, "start"):
        return f"local, in {zone}"
    if layout.spellings["start"].count == "seconds":
        return _RELATIVE
    return "local, with offsets" if has_offsets else _UTC if is_stated else "wall clock"


def _complaint(parser: Parser, unreadable: int, n_rows: int, reason: str, line: int) -> str:
    role = reason.split()[-1]
    remedy = f"Check that --{role} names the right column."
    if role == "time":
        example = f" (one reads {parser.unreadable_time[:40]!r})" if parser.unreadable_time else ""
        remedy = f"Check the column with --start, or give its spelling with --time-format{example}."
    elif role == "direction":
        remedy = "A direction is a word such as in, out or missed. Name its column with --direction."
    return f"{unreadable:,} of its {n_rows:,} rows are unreadable. Line {line:,} has an {reason}. {remedy}"
