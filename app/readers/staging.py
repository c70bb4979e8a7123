"""Reads a log. The first rows of each source show its layout, and sql/reading says what its cells mean."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from calltide.database.quoting import literal
from calltide.database.session import Connection, open_session
from calltide.errors import CalltideError
from calltide.readers import rules, times
from calltide.readers.containers import blaming
from calltide.readers.layout import Layout, describe, lay_out, role_cells, words_query
from calltide.readers.options import ReadOptions
from calltide.readers.owners import Owner, Stored, find_owners, told_rule
from calltide.readers.roles import Roles, columns_of, find_roles, labels_of, likely_times, settle_direction
from calltide.readers.samples import Meaning, Samples
from calltide.readers.scans import Run, Scan, fetch, parse
from calltide.readers.sources import Source, name_of
from calltide.readers.survey import MARKS, check_options, option_marks, survey
from calltide.readers.tables import Table

_FEW_ROWS = 10  # A file this short may be mostly footer, so it is judged together with the other files.
_LARGE_BYTES = 20_000_000  # Files of one layout are read together, about so many bytes at a time.
# Columns that say nothing without a role, and are not worth storing then.
_NEEDS = {"part": "other", "logged_by_caller": "other", "ring_s": "answer", "cell": "cell"}
_NEEDS |= {"call_key": "call_id", "is_forwarded": "parent_id"}


class Staged(NamedTuple):
    name: str
    rows: int
    has_local_time: bool
    reading: dict[str, str]
    query: str  # For its rows, and those of the sources that were read together with it.


class Tally(NamedTuple):
    """A row of tallies.sql."""

    n_rows: int = 0
    n_unreadable: int = 0
    doubtful_line: int | None = None
    unreadable_line: int | None = None
    clock: str = "wall clock"


@dataclass
class Input:
    """What is known of one source so far."""

    index: int
    table: Table
    options: ReadOptions
    roles: Roles = field(default_factory=dict)  # None at all, if it is empty.
    owner: Owner | None = None
    order: str | None = None
    reading: dict[str, str] = field(default_factory=dict)
    layout: Layout = field(init=False)
    query: str = ""
    tally: Tally = Tally()


def stage_all(
    sources: Sequence[Source],
    options: ReadOptions,
    folder: Path,
    run: Run,
    stored: Stored = Stored(),  # noqa: B008
    usual: ReadOptions | None = None,
) -> list[Staged]:
    """Of a log that grows: what is `stored` of the earlier files, and the first build's options."""
    earlier = [reading for _, reading in stored.sources]
    with open_session(threads=1) as con:
        check_options(con, options)
        samples, inputs = Samples(con), list[Input]()
        for index, source in enumerate(sources):
            with blaming(source):
                inputs.append(
                    Input(index, *survey(source, options, usual or ReadOptions(), earlier, samples))
                )
        filled = [each for each in inputs if each.table.kind != "empty"]
        samples.learn(texts for each in filled for texts in likely_times(each.table))
        for each in filled:
            with blaming(each.table.source):
                each.roles = find_roles(each.table, each.options, samples)
        _find_phone_logs(filled, earlier, run)
        _name_owners(filled, stored)
        _settle_date_orders(filled, earlier, samples, run)
        for each in filled:
            with blaming(each.table.source):
                each.layout = lay_out(each.table, each.roles, each.options, each.order, samples)
        groups = _grouped(filled, lambda each: each.layout)
        _look_up_words([group for group in groups if group[0].layout.values["has_words"]], run)
        for group, (query, tallies) in zip(
            groups, run(parse, [_parsing(g, folder) for g in groups]), strict=True
        ):
            for index, *tally in tallies:
                inputs[index].tally = Tally(*tally)
            for each in group:
                each.query = query
        is_mostly_unreadable = sum(each.tally.n_unreadable * 2 - each.tally.n_rows for each in inputs) > 0
        return [_verdict(con, each, is_mostly_unreadable) for each in inputs]


def parsed_rows(staged: Sequence[Staged]) -> str:
    """A query for the rows of all that `stage_all` gave. parsed_rows.sql lists its columns."""
    queries = [rules.apply("select 1", "no_rows"), *dict.fromkeys(file.query for file in staged)]
    return " union all by name ".join(f"({query})" for query in queries if query)


def _size(each: Input) -> int:
    return each.table.source.stat().st_size if isinstance(each.table.source, Path) else _LARGE_BYTES


def _grouped(inputs: list[Input], key: Callable[[Input], object]) -> list[list[Input]]:
    groups, n_bytes = defaultdict(list), 0
    for each in inputs:
        table, n_bytes = each.table, n_bytes + _size(each)
        shape = (table.kind, table.types, table.header, table.first_line, table.width, table.usual_width)
        groups[repr((key(each), shape, n_bytes // _LARGE_BYTES))].append(each)
    return list(groups.values())


def _scan(group: list[Input], query: str, path: Path | None = None) -> Scan:
    return Scan([each.table for each in group], columns_of(group[0].roles), query, path)


def _find_phone_logs(inputs: list[Input], earlier: Sequence[dict[str, str]], run: Run) -> None:
    """A file that shows only one direction goes by the others that have its columns."""

    def labels(each: Input) -> tuple[str, ...]:
        return tuple(labels_of(each.table, each.roles[role]) for role in ("caller", "callee", "direction"))

    def scan(group: list[Input]) -> Scan:
        table, roles = group[0].table, group[0].roles
        pairs = rules.apply(f"select file_index, {role_cells(table, roles)} from cells", "pairs")
        query = rules.apply(words_query(table, roles, "from pairs"), "first_parties")
        return _scan(group, f"with pairs as materialized ({pairs}) {query}")

    unsure = [each for each in inputs if {"caller", "direction"} <= each.roles.keys()]
    groups = _grouped(unsure, lambda each: each.roles)
    found = {labels(g[0]) for g, rows in zip(groups, run(fetch, [*map(scan, groups)]), strict=True) if rows}
    found |= {tuple(r.get(role, "") for role in ("owner", "other", "direction")) for r in earlier}
    for each in unsure:
        settle_direction(each.table, each.roles, labels(each) in found)


def _name_owners(inputs: list[Input], stored: Stored) -> None:
    logs = [each for each in inputs if "other" in each.roles and "owner" not in each.roles]
    paths = [each.table.source for each in logs]
    if not all(isinstance(path, Path) for path in paths):
        raise CalltideError(
            "The table is a phone's log, and no column is known to hold its owner. Give --owner."
        )
    owners = find_owners(paths, [told_rule(each.options.owner) for each in logs], stored)
    for each, owner in zip(logs, owners, strict=True):
        each.owner, each.reading = owner, owner.reading


def _settle_date_orders(
    inputs: list[Input], earlier: Sequence[dict[str, str]], samples: Samples, run: Run
) -> None:
    """The whole of a column is searched for a day above 12, unless its sample has one."""
    starts = [times.time_sample(each.table, each.roles["start"]) for each in inputs]
    samples.learn(starts)
    dates = {at: t for at, t in enumerate(starts) if samples.look(t).has_open_dates}
    dates = {at: texts for at, texts in dates.items() if not inputs[at].options.time_format}
    unproven = [at for at, texts in dates.items() if not samples.look(texts).orders]
    cells = (f"select c{inputs[at].roles['start'][0]} as start_cell from cells" for at in unproven)
    scans = [
        _scan([inputs[at]], rules.apply(rows, "open_dates")) for at, rows in zip(unproven, cells, strict=True)
    ]
    dates |= {at: [date for (date,) in rows] for at, rows in zip(unproven, run(fetch, scans), strict=True)}
    if not dates:
        return
    columns, orders = [dates.get(at, []) for at in range(len(inputs))], {r.get("date order") for r in earlier}
    for at, order, proof in samples.ask_of_times(columns, "date_orders", earlier_orders=list(orders)):
        if not order:
            with blaming(inputs[at].table.source):
                raise CalltideError(times.unclear_order(starts[at][0]))
        inputs[at].order, inputs[at].reading["date order settled by"] = order, proof


def _look_up_words(groups: list[list[Input]], run: Run) -> None:
    scans = [
        _scan(g, words_query(g[0].table, g[0].roles, f"select {g[0].layout.cells} from cells"))
        for g in groups
    ]
    for group, rows in zip(groups, run(fetch, scans), strict=True):
        for each in group:
            each.layout.meanings = [Meaning(*row) for row in rows]


def _judged(group: list[Input]) -> str:
    indexes, owners = [each.index for each in group], [each.owner and each.owner.name for each in group]
    place = "[file_index::bigint + 1]" if len(group) > 1 else "[1]"
    rows = f"select *, {indexes}{place} as source_index, {literal(owners)}{place} as owner from cells"
    return group[0].layout.judged(rows)


def _parsing(group: list[Input], folder: Path) -> Scan:
    """Large Parquet is read where it lies each time, which costs less than a copy."""
    is_large = group[0].table.kind == "Parquet" and sum(map(_size, group)) * 4 > _LARGE_BYTES
    query = rules.apply(_judged(group), "parsed_rows", **group[0].layout.values)
    idle = [name for name, role in _NEEDS.items() if role not in group[0].roles]
    query = f"select columns(lambda name: not list_contains({idle}, name)) from ({query})"
    return _scan(group, query, None if is_large else folder.absolute() / f"rows-{group[0].index}.parquet")


def _verdict(con: Connection, each: Input, is_mostly_unreadable: bool) -> Staged:
    name, tally = each.owner.source if each.owner else name_of(each.table.source), each.tally
    reading = each.reading | {MARKS: option_marks(each.table, each.options)}
    if not each.roles:
        return Staged(name, 0, True, reading, "")
    is_unreadable = tally.n_unreadable * 2 > tally.n_rows and (
        tally.n_rows > _FEW_ROWS or is_mostly_unreadable
    )
    if line := tally.doubtful_line or (is_unreadable and tally.unreadable_line):
        query = rules.apply(f"from ({_judged([each])}) where line = {line}", "refusals", **tally._asdict())
        complaint, start_text = fetch(con, _scan([each], query))[0]
        with blaming(each.table.source):
            raise CalltideError(complaint or times.unclear_order(start_text))
    start = each.layout.spellings["start"]
    clock = f"local, in {start.zone}" if start.zone else tally.clock
    reading = describe(each.table, each.roles, each.layout, each.options) | reading
    reading["clock"] = "relative" if start.count == "seconds" or start.lacks_year else clock
    return Staged(name, tally.n_rows, clock != "UTC" and start.count != "seconds", reading, each.query)
