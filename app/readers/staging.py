"""Reads a log: each source's cells are stored once, and a query says what they mean.

survey.py and roles.py find the table and its columns from the first rows. The columns that have a role are
then kept as Parquet, unless the source is Parquet already. sql/reading does the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from calltide.database.quoting import literal, parquet_rows
from calltide.database.session import Connection, open_session
from calltide.errors import CalltideError
from calltide.readers import containers, rules, times
from calltide.readers.containers import Body, Container, blaming
from calltide.readers.header import Table
from calltide.readers.layout import Layout, columns_of, describe, lay_out, time_sample
from calltide.readers.options import ReadOptions
from calltide.readers.owners import find_owners
from calltide.readers.roles import Roles, find_roles, likely_times
from calltide.readers.samples import Meaning, Samples
from calltide.readers.sources import Source
from calltide.readers.survey import MARKS, check_options, option_marks, survey

Run = Callable[[Callable[[Connection, Any], Any], list[Any]], list[Any]]
_FEW_ROWS = 10  # A file this short may be mostly footer, so it is judged together with the other files.
_LARGE_BYTES = 5_000_000
_UTC, _RELATIVE = "UTC", "relative"
_NO_ROWS = """select 0::bigint as source_index, 0::bigint as line, '' as caller, '' as callee,
    true as logged_by_caller, null::timestamp as instant, instant as started_at, 0::double as ring_s,
    ring_s as duration_s, '' as cell, true as is_text, '' as reason limit 0"""


@dataclass(frozen=True)
class Staged:
    name: str
    rows: int
    has_local_time: bool
    reading: dict[str, str]
    query: str  # For its rows, and those of the other sources that have its layout.


class Tally(NamedTuple):
    """A row of tallies.sql."""

    fault: str | None
    doubt: str | None
    has_offset: bool | None  # False for UTC, and None for no zone.
    n_rows: int
    line: int


@dataclass
class Input:
    """What is known of one source so far."""

    index: int
    table: Table
    options: ReadOptions
    roles: Roles = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)  # Its cells.
    owner: str | None = None
    reading: dict[str, str] = field(default_factory=dict)
    layout: Layout | None = None
    query: str = _NO_ROWS
    tallies: list[Tally] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return self.table.container.source

    @property
    def n_rows(self) -> int:
        return sum(tally.n_rows for tally in self.tallies)

    @property
    def n_unreadable(self) -> int:
        return sum(tally.n_rows for tally in self.tallies if tally.fault)


def stage_all(
    sources: Sequence[Source],
    options: ReadOptions,
    folder: Path,
    run: Run,
    earlier: Sequence[dict[str, str]] = (),
    usual: ReadOptions | None = None,
) -> list[Staged]:
    """`earlier` are the readings of the files already in the log, and `usual` the first build's options."""
    with open_session(threads=1) as con:
        check_options(con, options)
        samples = Samples(con)
        inputs = _survey_all(sources, options, usual or ReadOptions(), earlier, samples)
        copies = [
            (i.table.container, i.table.body, columns_of(i.roles), folder / str(i.index)) for i in inputs
        ]
        for each, files in zip(inputs, run(store_cells, copies), strict=True):
            each.files = files
        _name_owners([each for each in inputs if "other" in each.roles and "owner" not in each.roles])
        groups = _lay_out_all(inputs, _date_orders(inputs, earlier, samples, run), samples, run)
        tasks = [_interpreting(layout, group, folder) for layout, group in groups]
        for (layout, group), (query, tallies) in zip(groups, run(interpret, tasks), strict=True):
            for index, *tally in tallies:
                inputs[index].tallies.append(Tally(*tally))
            for each in group:
                each.layout, each.query = layout, query
        is_mostly_unreadable = sum(each.n_unreadable * 2 - each.n_rows for each in inputs) > 0
        return [_verdict(con, each, is_mostly_unreadable) for each in inputs]


def parsed_rows(staged: Sequence[Staged]) -> str:
    """A query for the rows of all that `stage_all` gave. parsed_rows.sql lists its columns."""
    queries = dict.fromkeys(file.query for file in staged) or [_NO_ROWS]
    return " union all by name ".join(f"({query})" for query in queries)


def store_cells(con: Connection, task: tuple[Container, Body, list[int], Path]) -> list[Path]:
    container, body, columns, stem = task
    if container.kind in ("Parquet", "empty"):
        return [Path(container.source).absolute()] if container.types else []
    files: list[Path] = []
    with blaming(container.source):
        for query in containers.cells(con, container, body, columns):
            files.append(stem.absolute().with_name(f"cells-{stem.name}-{len(files)}.parquet"))
            _store(con, query, files[-1])
    return files


def interpret(con: Connection, task: tuple[Source, str, Path | None]) -> tuple[str, list[Any]]:
    """A query for the parsed rows, which are kept if there is a path for them, and their tallies."""
    source, query, path = task
    with blaming(source):
        if path:
            _store(con, query, path)
            query = f"from {parquet_rows([path])}"
        tallies = con.execute(rules.apply(query, "tallies")).fetchall()
    return f"select columns(lambda name: not name ^@ 'tally_') from ({query})", tallies


def _store(con: Connection, query: str, path: Path) -> None:
    """Compression and dictionaries cost more than they save in a file that is soon deleted."""
    plain = "compression uncompressed, dictionary_size_limit 0, parquet_version v2, preserve_order true"
    con.execute(f"copy ({query}) to {literal(path)} ({plain})")


def _interpreting(layout: Layout, group: list[Input], folder: Path) -> tuple[Source, str, Path | None]:
    """Large Parquet is read where it lies each time, which costs less than a copy."""
    first = group[0]
    is_large = first.table.container.kind == "Parquet" and first.files[0].stat().st_size > _LARGE_BYTES
    query = rules.apply(layout.judged(_cells(group)), "parsed_rows", **layout.values)
    return first.source, query, None if is_large else folder.absolute() / f"rows-{first.index}.parquet"


def fetch(con: Connection, task: tuple[Source, str]) -> list[Any]:
    with blaming(task[0]):
        return con.execute(task[1]).fetchall()


def _survey_all(
    sources: Sequence[Source],
    options: ReadOptions,
    usual: ReadOptions,
    earlier: Sequence[dict[str, str]],
    samples: Samples,
) -> list[Input]:
    inputs, texts = [], []
    for index, source in enumerate(sources):
        with blaming(source):
            inputs.append(Input(index, *survey(source, options, usual, earlier, samples)))
            texts += likely_times(inputs[-1].table, inputs[-1].options) if inputs[-1].table.records else []
    samples.learn(texts)
    for each in inputs:
        with blaming(each.source):
            is_empty = each.table.container.kind == "empty"
            each.roles = {} if is_empty else find_roles(each.table, each.options, samples)
    samples.learn(
        time for each in inputs if each.roles for time in time_sample(each.table, each.roles["start"])
    )
    return inputs


def _name_owners(logs: list[Input]) -> None:
    if not all(isinstance(each.source, Path) for each in logs):
        raise CalltideError(
            "The table is a phone's log, and no column is known to hold its owner. Give --owner."
        )
    for each, owner in zip(logs, find_owners([each.source for each in logs]), strict=True):
        each.owner, each.reading = owner, {"owner": "the file's name"}


def _cells(group: list[Input]) -> str:
    """A query for the stored cells of inputs that have the same columns."""
    files = {path: each for each in group for path in each.files}
    more = "".join(
        f", {literal(values[0])} as {name}"
        if len(group) == 1
        else f", {literal(values)}[file_index::bigint + 1] as {name}"
        for name, values in (
            ("source_index", [each.index for each in files.values()]),
            ("owner", [each.owner for each in files.values()]),
        )
    )
    if group[0].table.container.kind == "Parquet":
        return containers.typed_cells(
            parquet_rows(files), "file_row_number + 1", columns_of(group[0].roles), more
        )
    return f"select *{more} from {parquet_rows(files)}"


def _date_orders(
    inputs: list[Input], earlier: Sequence[dict[str, str]], samples: Samples, run: Run
) -> list[str | None]:
    """The whole of a column is searched for a day above 12, unless its sample has one."""
    texts = [
        each.table.sample(each.roles["start"][0]) if each.files and not each.options.time_format else []
        for each in inputs
    ]
    dates = [times.open_dates(sample, samples) for sample in texts]
    unproven = [each for each in inputs if dates[each.index] and not times.proven_orders(dates[each.index])]
    search = r"select distinct regexp_extract(c{}::varchar, '\d+[-/.] ?\d+[-/.] ?\d+') from ({})"
    found = run(
        fetch, [(each.source, search.format(each.roles["start"][0], _cells([each]))) for each in unproven]
    )
    samples.learn(date for rows in found for (date,) in rows if date)
    for each, rows in zip(unproven, found, strict=True):
        dates[each.index] = times.open_dates([date for (date,) in rows if date], samples)
    settled = times.settle_orders(dates, (r["date order"] for r in earlier if "date order" in r))
    for each, order in zip(inputs, settled, strict=True):
        each.reading |= {"date order settled by": order[1]} if order else {}
        if not order and any(a != b for a, b, _ in dates[each.index]):
            with blaming(each.source):
                raise CalltideError(times.unclear_order(time_sample(each.table, each.roles["start"])[0]))
    return [order[0] if order else None for order in settled]


def _lay_out_all(
    inputs: list[Input], orders: list[str | None], samples: Samples, run: Run
) -> list[tuple[Layout, list[Input]]]:
    layouts, groups = {}, defaultdict(list)
    for each, order in zip(inputs, orders, strict=True):
        each.reading[MARKS] = option_marks(each.table, each.options)
        if each.files:
            with blaming(each.source):
                layout = lay_out(each.table, each.roles, each.options, order, samples)
            key = repr(
                (layout, each.table.container.types, each.table.container.kind, each.table.body.header)
            )
            layouts[key] = layout
            groups[key].append(each)
    worded = [key for key in groups if layouts[key].values["word_columns"]]
    found = run(fetch, [(groups[key][0].source, layouts[key].words(_cells(groups[key]))) for key in worded])
    for key, rows in zip(worded, found, strict=True):
        layouts[key] = replace(layouts[key], meanings=tuple(Meaning(*row) for row in rows or [[""]]))
    return [(layouts[key], group) for key, group in groups.items()]


def _verdict(con: Connection, each: Input, is_mostly_unreadable: bool) -> Staged:
    clock = "wall clock"
    if each.layout:
        _refuse_if_unsound(con, each, each.layout, is_mostly_unreadable)
        clock = _clock(each, each.layout)
        each.reading = (
            describe(each.table, each.roles, each.layout, each.options) | each.reading | {"clock": clock}
        )
    name = containers.name_of(each.source)
    return Staged(name, each.n_rows, clock not in (_UTC, _RELATIVE), each.reading, each.query)


def _clock(each: Input, layout: Layout) -> str:
    start = layout.spellings["start"]
    if start.count == "seconds":
        return _RELATIVE
    if start.zone:
        return f"local, in {start.zone}"
    if any(tally.has_offset for tally in each.tallies):
        return "local, with offsets"
    n_zoned = sum(tally.n_rows for tally in each.tallies if tally.has_offset is not None)
    return _UTC if n_zoned * 2 > each.n_rows - each.n_unreadable else "wall clock"


def _refuse_if_unsound(con: Connection, each: Input, layout: Layout, is_mostly_unreadable: bool) -> None:
    n_rows, n_unreadable = each.n_rows, each.n_unreadable
    causes = [tally for tally in each.tallies if tally.doubt]
    if n_unreadable * 2 > n_rows and (n_rows > _FEW_ROWS or is_mostly_unreadable):
        causes += [tally for tally in each.tallies if tally.fault]
    if not causes:
        return
    fault, doubt, _, _, line = causes[0]
    row = layout.judged(f"from ({_cells([each])}) where line = {line}")
    start, duration = con.execute(f"select start_text[:40], duration_cell from ({row})").fetchall()[0]
    unreadable = f"{n_unreadable:,} of its {n_rows:,} rows are unreadable. Line {line:,} has an {fault}."
    example = f" (one reads {start!r})" if start else ""
    messages = {
        "header": f"line {line:,} is a header with other columns. Split the file there.",
        "order": times.unclear_order(start or ""),
        "mark": f"the duration {duration} may have a decimal mark or a thousands separator. "
        "Say which mark is the decimal one, with --decimal . or --decimal ,",
        "unreadable time": f"{unreadable} Check the column with --start, "
        f"or give its spelling with --time-format{example}.",
        "unreadable duration": f"{unreadable} Check that --duration names the right column.",
        "unreadable direction": f"{unreadable} A direction is a word such as in, out or missed. "
        "Name its column with --direction.",
    }
    with blaming(each.source):
        raise CalltideError(messages[doubt or fault or ""])
