"""Works out from a sample how to read a source."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb

from calltide.errors import CalltideError
from calltide.readers import grids, text, times
from calltide.readers.columns import FEW_WORDS, Table, find_roles, find_table
from calltide.readers.durations import decimal_mark, typical
from calltide.readers.grids import Body, Grid
from calltide.readers.options import ReadOptions
from calltide.readers.sources import Source
from calltide.readers.times import Spelling
from calltide.readers.vocabulary import meaning, unit_of, words_in

WORD_ROLES = ("direction", "kind", "status")
_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_EXTENSIONS = r"(?i)(\.(csv|tsv|txt|tab|dat|log|jsonl?|ndjson|parquet|xlsx?))?(\.(gz|bz2|xz|zst|zip))?$"


@dataclass(frozen=True)
class Layout:
    """All that is needed to turn a source's cells into calls."""

    grid: Grid
    body: Body
    roles: dict[str, list[int]]
    spellings: dict[str, Spelling] = field(default_factory=dict)  # Of start, answer and end.
    clock_digits: int = 0  # Of a time of day that is kept as a number.
    is_utc: bool = False  # Times with no zone are in UTC.
    duration_unit: float = 1
    decimal_mark: str | None = None
    words: dict[int, list[str]] = field(default_factory=dict)  # Seen in direction, kind and status columns.
    owner: str | None = None  # Of a phone's log that has no column for it.
    timezone: str | None = None

    @property
    def columns(self) -> list[int]:
        return sorted({column for columns in self.roles.values() for column in columns})


def survey(con: duckdb.DuckDBPyConnection, source: Source, options: ReadOptions) -> tuple[Grid, Table]:
    """The source's table of calls. A workbook's sheets of calls are read as one."""
    tables = [
        (grid, find_table(sample, options, has_header=grid.container not in ("text", "Excel")))
        for grid, sample in grids.samples(con, source, options.encoding)
        if sample and sample[0][1]
    ]
    if len(tables) == 1 and tables[0][0].separator == text.SPACES_OUTSIDE_TIMES:
        tables = [_with_times_split(*tables[0], options)]
    if not tables:
        return Grid(source, "empty"), Table(Body(1, 3, []), [])
    if len(tables) == 1:
        return tables[0]
    usable = [(grid, table) for grid, table in tables if _has_calls(table, options)] or tables[:1]
    grid, table = usable[0]
    for other_grid, other in usable:
        if other.body.header != table.body.header:
            raise CalltideError(
                f"the sheets {grid.sheets[0]!r} and {other_grid.sheets[0]!r} have different columns. "
                "Save each as a file of its own."
            )
    return replace(grid, sheets=[found.sheets[0] for found, _ in usable]), table


def _with_times_split(grid: Grid, table: Table, options: ReadOptions) -> tuple[Grid, Table]:
    """Between spaces, a date and a time are two cells if the header has a name for each."""
    if table.body.header and table.records and not table.values(table.body.width - 1):
        grid = replace(grid, separator=text.SPACES)
        table = find_table(grids.first_rows(grids.rows(grid)), options, has_header=False)
    return grid, table


def _has_calls(table: Table, options: ReadOptions) -> bool:
    try:
        return bool(table.values(*find_roles(table, options)["start"]))
    except CalltideError:
        return False


def time_values(table: Table, columns: list[int], digits: int = 0) -> list[str]:
    """The sample's times. A date that has its time of day in another column loses its midnight."""
    if len(columns) == 1:
        return table.values(*columns)
    pairs = ((row[columns[0]], row[columns[1]]) for row in table.records)
    return [
        f"{date.removesuffix(' 00:00:00')} {clock.zfill(digits)}" for date, clock in pairs if date and clock
    ]


def _clock_digits(table: Table, columns: list[int], time_format: str | None) -> int:
    """A time of day kept as a number loses its leading zeros: 90500 is 09:05:00. 0 for other times."""
    clocks = table.values(columns[-1])
    if len(columns) == 1 or sum(map(str.isdigit, clocks)) * 2 <= len(clocks):
        return 0
    has_seconds = "%S" in time_format if time_format else any(len(c) > 4 for c in clocks if c.isdigit())
    return 6 if has_seconds else 4


def lay_out(
    grid: Grid, table: Table, roles: dict[str, list[int]], options: ReadOptions, order: str | None
) -> Layout:
    roles = dict(roles)
    digits = _clock_digits(table, roles["start"], options.time_format)
    start = time_values(table, roles["start"], digits)
    _check_start(table, roles["start"], start, options)
    spellings = {"start": times.spelling_of(start, options.time_format, order)}
    if "answer" in roles:
        spellings["answer"] = spellings["start"]
    if "end" in roles:
        end = time_values(table, roles["end"], digits)
        spellings["end"] = times.spelling_of(end, options.time_format, order)
        if times.usual_shape(end) == "clock":
            roles["end_clock"] = roles.pop("end")
            del spellings["end"]
    worded = sorted({column for role in WORD_ROLES for column in roles.get(role, [])})
    layout = Layout(
        grid,
        table.body,
        roles,
        spellings,
        clock_digits=digits,
        is_utc=bool(table.format and table.format.utc)
        or not {"utc", "gmt"}.isdisjoint(words_in(table.label(roles["start"][-1]))),
        words={column: sorted(set(table.values(column)))[:FEW_WORDS] for column in worded},
        owner=_owner(grid) if "other" in roles and "owner" not in roles else None,
        timezone=options.timezone,
    )
    if "duration" not in roles:
        return layout
    column = roles["duration"][0]
    mark = options.decimal or decimal_mark(table.values(column))
    has_thousands = grid.separator == ";" or any("," in value for value in table.values(column))
    return replace(
        layout,
        duration_unit=_duration_unit(grid, table, column),
        decimal_mark=mark or (None if has_thousands else "."),
    )


def _duration_unit(grid: Grid, table: Table, column: int) -> float:
    """Seconds in a bare number. A spreadsheet counts a span in days, and a data frame in its own ticks."""
    unit, usual = unit_of(table.label(column)), typical(table.values(column))
    if grid.container == "Parquet" and usual >= 1000:
        ticks = getattr(grids.arrow_types(grid)[column], "unit", None)
        if ticks and grid.type_of(column) == "BIGINT":
            return {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}[ticks]
    return 86400 if unit == 1 and usual < 0.02 else unit


def _check_start(table: Table, columns: list[int], values: list[str], options: ReadOptions) -> None:
    found = times.usual_shape(values)
    if not options.time_format and found in ("date", "clock"):
        lacking = "time of day" if found == "date" else "date"
        raise CalltideError(
            f"the start times in {table.label(columns[0])!r} have no {lacking}. "
            "If another column has it, name both: --start DATE+TIME. Otherwise give --time-format."
        )


def _owner(grid: Grid) -> str:
    if not isinstance(grid.source, Path):
        raise CalltideError(
            "it is a phone's log, and no column is known to hold its owner. Name it with --owner."
        )
    return re.sub(_EXTENSIONS, "", grids.name_of(grid.source))


def describe(layout: Layout, table: Table, options: ReadOptions) -> dict[str, str]:
    """What was read as what. It holds no value from the data, and no name of a file or sheet."""
    grid = layout.grid
    reading = {"file type": grid.container}
    if grid.separator:
        reading["file type"] = f"text separated by {_SEPARATOR_NAMES.get(grid.separator, 'spaces')}"
    if len(grid.sheets) > 1:
        reading["file type"] += f", {len(grid.sheets)} sheets"
    if grid.encoding:
        is_sure = options.encoding or grid.encoding.startswith("utf")
        reading["encoding"] = grid.encoding + ("" if is_sure else ", guessed")
    if table.format:
        reading["format"] = table.format.name
    for role, columns in layout.roles.items():
        # A "name" with a run of digits may be somebody's number.
        labels = [
            f"column {c + 1}" if re.search(r"\d{4}", table.label(c)) else table.label(c) for c in columns
        ]
        is_idle = role == "kind" and not any(
            meaning(table.label(column), word).kind for column in columns for word in layout.words[column]
        )
        if not is_idle:
            reading[role.removesuffix("_clock")] = " + ".join(dict.fromkeys(labels))
    if layout.owner:
        reading["owner"] = "the file's name"
    if layout.duration_unit != 1:
        reading["duration"] += f", in units of {layout.duration_unit:g} s"
    start = layout.spellings["start"]
    if start.count:
        reading["time spelling"] = times.COUNTS[start.count].label
    elif grid.type_of(layout.roles["start"][0]).startswith("TIMESTAMP"):
        reading["time spelling"] = "timestamps"
    else:
        reading["time spelling"] = (
            start.pattern + "%z" * bool(start.offset_width) if start.pattern else "text"
        )
    if start.order:
        reading["date order"] = start.order
    return reading
