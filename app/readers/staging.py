"""Writes each source as a Parquet file with a parsed row for each of its rows.

| Column | Holds |
|---|---|
| `line_offset` | The row's line in the source, less its `file_row_number` |
| `caller`, `callee` | As spelled |
| `logged_by_caller` | In a phone's log, whether the row is outgoing |
| `instant`, `started_at` | The start, in UTC where the zone is known, and on the local clock |
| `ring_s`, `duration_s`, `cell`, `is_text` | Seconds before the answer, seconds of talk, the caller's cell, the kind |
| `reason` | Why the row is not a call, if it is not |
"""

import codecs
import hashlib
import zoneinfo
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from glob import escape
from pathlib import Path

import duckdb

from calltide.errors import CalltideError
from calltide.readers import grids, times
from calltide.readers.columns import find_roles
from calltide.readers.date_order import open_dates, settle
from calltide.readers.layout import Layout, describe, lay_out, survey, time_values
from calltide.readers.options import ReadOptions
from calltide.readers.parsing import UNREADABLE, Parser
from calltide.readers.sources import Source

# A file this short may be mostly footer, so it is judged together with the other files.
_FEW_ROWS = 10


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
    unreadable: int = 0
    complaint: str = ""  # What to tell the user if too many rows are unreadable.


def stage_all(
    sources: Sequence[Source],
    options: ReadOptions,
    folder: Path,
    run: Callable[[Callable[[duckdb.DuckDBPyConnection, Job], Staged], list[Job]], list[Staged]],
    earlier: Sequence[dict[str, str]] = (),
) -> list[Staged]:
    """Stages each source. `earlier` holds the readings of files read before, which may settle the order of dates."""
    with duckdb.connect(config={"threads": 1}) as con:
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
            con.execute("select timezone(?, timestamp '2000-01-01')::varchar", [options.timezone])
        except (KeyError, ValueError, OSError, duckdb.Error) as error:
            raise CalltideError(
                f"--timezone {options.timezone!r} is not a time zone. Give a name such as Europe/London or UTC."
            ) from error
    if options.time_format is not None and options.time_format not in times.COUNTS:
        remedy = f"Give a pattern such as '%d/%m/%Y %H:%M:%S', or one of {', '.join(times.COUNTS)}."
        if "%y" not in options.time_format.lower() or "%Z" in options.time_format:
            raise CalltideError(f"--time-format needs a year (%Y), and cannot read a zone's name. {remedy}")
        try:
            con.execute(f"select try_strptime('', {grids.literal(options.time_format)})::varchar")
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
    orders = settle([dates for *_, dates in surveys], {r["date order"] for r in earlier if "date order" in r})
    jobs = []
    for index, ((grid, table, roles, dates), settled) in enumerate(zip(surveys, orders, strict=True)):
        with grids.blaming(grid.source):
            if not settled and times.orders_allowed(dates) is not None:
                raise times.ambiguous_order(time_values(table, roles["start"])[0])
            layout = lay_out(grid, table, roles, options, settled[0] if settled else None)
        reading = describe(layout, table) | ({"date order settled by": settled[1]} if settled else {})
        # The name changes with the file and its reading, so that a resumed build never takes stale rows.
        digest = hashlib.sha256(repr(layout).encode(errors="replace")).hexdigest()[:16]
        jobs.append(Job(layout, reading, folder / f"rows-{index}-{digest}.parquet"))
    return jobs


def stage(con: duckdb.DuckDBPyConnection, job: Job) -> Staged:
    layout = job.layout
    parser = Parser(layout)

    def write(cells: str) -> tuple[int, int]:
        # Dictionaries of numbers cost more to build than they save in a file that is read once or twice.
        ((n_rows,),) = con.execute(
            f"copy ({parser.query(cells)}) to {grids.literal(job.path.absolute())} "
            "(format parquet, preserve_order true, compression lz4, dictionary_size_limit 64, write_bloom_filter false)"
        ).fetchall()
        return n_rows, n_rows

    columns = sorted({column for columns in layout.roles.values() for column in columns})
    with grids.blaming(layout.grid.source), parser.registered(con):
        n_rows = grids.scan(con, layout.grid, layout.body, columns, job.path.with_suffix(".csv"), write)
    rows = f"read_parquet({grids.literal(escape(str(job.path.absolute())))}, file_row_number = true, hive_partitioning = false)"
    faults = con.execute(
        f"select reason, count(*), min(file_row_number + line_offset) from {rows} "
        f"where reason ^@ '{UNREADABLE}' group by all order by 2 desc, 1"
    ).fetchall()
    ((n_stated, n_offsets),) = con.execute(
        f"select count(utc_offset_s), count(nullif(utc_offset_s, 0)) from {rows}"
    ).fetchall()
    unreadable = sum(count for _, count, _ in faults)
    clock = _clock(layout, parser, n_stated * 2 > n_rows - unreadable, n_offsets > 0)
    return Staged(
        name=grids.name_of(layout.grid.source),
        path=job.path,
        rows=n_rows,
        has_local_time=clock not in ("UTC", "relative"),
        reading=job.reading | {"clock": clock},
        unreadable=unreadable,
        complaint=_complaint(parser, unreadable, n_rows, faults[0][0], faults[0][2]) if faults else "",
    )


def _clock(layout: Layout, parser: Parser, is_stated: bool, has_offsets: bool) -> str:
    if zone := layout.timezone or parser.own_zone("start"):
        return zone
    if layout.spellings["start"].count == "seconds":
        return "relative"
    return "local, with offsets" if has_offsets else "UTC" if is_stated else "wall clock"


def _complaint(parser: Parser, unreadable: int, n_rows: int, reason: str, line: int) -> str:
    role = reason.split()[-1]
    remedy = f"Check that --{role} names the right column."
    if role == "time":
        example = f" (one reads {parser.unreadable_time[:40]!r})" if parser.unreadable_time else ""
        remedy = f"Check the column with --start, or give its spelling with --time-format{example}."
    elif role == "direction":
        remedy = "A direction is a word such as in, out or missed. Name its column with --direction."
    return f"{unreadable:,} of its {n_rows:,} rows are unreadable. Line {line:,} has an {reason}. {remedy}"
