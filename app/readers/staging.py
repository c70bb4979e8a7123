"""Reads a log. The first rows of each source show its layout, and sql/reading says what its cells mean."""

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
from calltide.readers.layout import (
    Layout,
    columns_of,
    describe,
    labels_of,
    lay_out,
    role_cells,
    time_sample,
    words_query,
)
from calltide.readers.options import ReadOptions
from calltide.readers.owners import Owner, Stored, find_owners, told_rule
from calltide.readers.roles import Roles, find_roles, likely_times, settle_direction
from calltide.readers.samples import Meaning, Samples
from calltide.readers.sources import Source
from calltide.readers.survey import MARKS, check_options, option_marks, survey

Run = Callable[[Callable[[Connection, Any], Any], list[Any]], list[Any]]
_FEW_ROWS = 10  # A file this short may be mostly footer, so it is judged together with the other files.
_LARGE_BYTES = 20_000_000  # Files of one layout are read together, about so many bytes at a time.
_CELLS = "from cells"
# Columns that say nothing without one of these roles, and are not worth storing then.
_NEEDS = dict.fromkeys(["part", "logged_by_caller"], {"other"}) | {"ring_s": {"answer"}, "cell": {"cell"}}
_NEEDS |= {"call_key": {"call_id"}, "is_forwarded": {"parent_id"}}


class Staged(NamedTuple):
    name: str
    rows: int
    has_local_time: bool
    reading: dict[str, str]
    query: str  # For its rows, and those of the sources that were read together with it.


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
    roles: Roles = field(default_factory=dict)  # None at all, if it is empty.
    owner: Owner | None = None
    reading: dict[str, str] = field(default_factory=dict)
    layout: Layout = field(init=False)
    query: str = ""
    tallies: list[Tally] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return self.table.container.source

    def count(self, only_unreadable: bool = False) -> int:
        return sum(tally.n_rows for tally in self.tallies if tally.fault or not only_unreadable)


class Scan(NamedTuple):
    """One query of `cells`, over containers that are alike. Its rows may be kept in a file."""

    alike: list[Container]
    body: Body
    columns: list[int]
    query: str
    path: Path | None = None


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
        samples, inputs, texts = Samples(con), [], []
        for index, source in enumerate(sources):
            with blaming(source):
                inputs.append(
                    Input(index, *survey(source, options, usual or ReadOptions(), earlier, samples))
                )
                texts += likely_times(inputs[-1].table, inputs[-1].options)
        samples.learn(texts)
        filled = [each for each in inputs if each.table.container.kind != "empty"]
        for each in filled:
            with blaming(each.source):
                each.roles = find_roles(each.table, each.options, samples)
        _find_phone_logs(filled, earlier, run)
        _name_owners(filled, stored)
        groups = _lay_out_all(filled, _date_orders(filled, earlier, samples, run), samples, run)
        for group, (query, tallies) in zip(
            groups, run(parse, [_parsing(g, folder) for g in groups]), strict=True
        ):
            for index, *tally in tallies:
                inputs[index].tallies.append(Tally(*tally))
            for each in group:
                each.query = query
        is_mostly_unreadable = sum(each.count(only_unreadable=True) * 2 - each.count() for each in inputs) > 0
        return [_verdict(con, each, is_mostly_unreadable) for each in inputs]


def parsed_rows(staged: Sequence[Staged]) -> str:
    """A query for the rows of all that `stage_all` gave. parsed_rows.sql lists its columns."""
    queries = [
        rules.apply("select 1", "no_rows"),
        *dict.fromkeys(file.query for file in staged if file.query),
    ]
    return " union all by name ".join(f"({query})" for query in queries)


def fetch(con: Connection, scan: Scan) -> list[Any]:
    with containers.cells(con, scan.alike, scan.body, scan.columns) as cells:
        return con.execute(f"with cells as ({cells}) from ({scan.query})").fetchall()


def parse(con: Connection, scan: Scan) -> tuple[str, list[Any]]:
    """A query for the parsed rows, and their tallies."""
    with containers.cells(con, scan.alike, scan.body, scan.columns) as cells:
        query = f"with cells as ({cells}) from ({scan.query})"
        if scan.path:  # Compression and dictionaries cost more than they save in a file that is soon deleted.
            plain = "compression uncompressed, dictionary_size_limit 0, parquet_version v2"
            con.execute(f"copy ({query}) to {literal(scan.path)} ({plain})")
            query = f"from {parquet_rows([scan.path])}"
        tallies = con.execute(rules.apply(query, "tallies")).fetchall()
    return f"select columns(lambda name: not name ^@ 'tally_') from ({query})", tallies


def _scan(group: list[Input], query: str, path: Path | None = None) -> Scan:
    first = group[0]
    return Scan(
        [each.table.container for each in group], first.table.body, columns_of(first.roles), query, path
    )


def _size(each: Input) -> int:
    return each.source.stat().st_size if isinstance(each.source, Path) else _LARGE_BYTES


def _judged(group: list[Input]) -> str:
    indexes, owners = [each.index for each in group], [each.owner and each.owner.name for each in group]
    place = "[file_index::bigint + 1]" if len(group) > 1 else "[1]"
    return group[0].layout.judged(
        f"select *, {indexes}{place} as source_index, {literal(owners)}{place} as owner {_CELLS}"
    )


def _parsing(group: list[Input], folder: Path) -> Scan:
    """Large Parquet is read where it lies each time, which costs less than a copy."""
    is_large = group[0].table.container.kind == "Parquet" and sum(map(_size, group)) * 4 > _LARGE_BYTES
    query = rules.apply(_judged(group), "parsed_rows", **group[0].layout.values)
    idle = [name for name, roles in _NEEDS.items() if not group[0].roles.keys() & roles]
    query = f"select columns(lambda name: not list_contains({idle}, name)) from ({query})"
    return _scan(group, query, None if is_large else folder.absolute() / f"rows-{group[0].index}.parquet")


def _grouped(inputs: list[Input], key: Callable[[Input], object]) -> list[list[Input]]:
    groups, n_bytes = defaultdict(list), 0
    for each in inputs:
        container, n_bytes = each.table.container, n_bytes + _size(each)
        groups[
            repr((key(each), each.table.body, container.kind, container.types, n_bytes // _LARGE_BYTES))
        ].append(each)
    return list(groups.values())


def _find_phone_logs(inputs: list[Input], earlier: Sequence[dict[str, str]], run: Run) -> None:
    """A file that shows only one direction goes by the others that have its columns."""

    def labels(each: Input) -> tuple[str, ...]:
        return tuple(labels_of(each.table, each.roles[role]) for role in ("caller", "callee", "direction"))

    def scan(group: list[Input]) -> Scan:
        table, roles = group[0].table, group[0].roles
        rows = f"select file_index, {role_cells(table, roles)} {_CELLS}"
        pairs = (
            f"select file_index, first_cell, second_cell, words, count(*) n_rows from ({rows}) group by all"
        )
        query = rules.apply(words_query(table, roles, "from pairs"), "first_parties")
        return _scan(group, f"with pairs as materialized ({pairs}) {query}")

    unsure = [each for each in inputs if {"caller", "direction"} <= each.roles.keys()]
    groups = _grouped(unsure, lambda each: each.roles)
    found = {
        labels(g[0]) for g, rows in zip(groups, run(fetch, list(map(scan, groups))), strict=True) if rows
    }
    found |= {tuple(r.get(role, "") for role in ("owner", "other", "direction")) for r in earlier}
    for each in unsure:
        settle_direction(each.table, each.roles, labels(each) in found)


def _name_owners(inputs: list[Input], stored: Stored) -> None:
    logs = [each for each in inputs if "other" in each.roles and "owner" not in each.roles]
    if not all(isinstance(each.source, Path) for each in logs):
        raise CalltideError(
            "The table is a phone's log, and no column is known to hold its owner. Give --owner."
        )
    told = [told_rule(each.options.owner) for each in logs]
    for each, owner in zip(logs, find_owners([each.source for each in logs], told, stored), strict=True):
        each.owner, each.reading = owner, owner.reading


def _date_orders(
    inputs: list[Input], earlier: Sequence[dict[str, str]], samples: Samples, run: Run
) -> list[str | None]:
    """The whole of a column is searched for a day above 12, unless its sample has one."""
    starts = [time_sample(each.table, each.roles["start"]) for each in inputs]
    samples.learn(text for texts in starts for text in texts)
    dates = [
        times.open_dates([] if e.options.time_format else t, samples)
        for e, t in zip(inputs, starts, strict=True)
    ]
    unproven = [at for at, found in enumerate(dates) if found and not times.proven_orders(found)]
    search = (
        r"select distinct regexp_extract(coalesce(c{}::varchar, ''), '\d+[-/.] ?\d+[-/.] ?\d+') " + _CELLS
    )
    found = run(fetch, [_scan([inputs[at]], search.format(inputs[at].roles["start"][0])) for at in unproven])
    samples.learn(date for rows in found for (date,) in rows)
    for at, rows in zip(unproven, found, strict=True):
        dates[at] = times.open_dates([date for (date,) in rows], samples)
    settled = times.settle_orders(dates, (r["date order"] for r in earlier if "date order" in r))
    for each, order, texts, own in zip(inputs, settled, starts, dates, strict=True):
        each.reading |= {"date order settled by": order[1]} if order else {}
        if not order and any(a != b for a, b, _ in own):
            with blaming(each.source):
                raise CalltideError(times.unclear_order(texts[0]))
    return [order[0] if order else None for order in settled]


def _lay_out_all(
    inputs: list[Input], orders: list[str | None], samples: Samples, run: Run
) -> list[list[Input]]:
    for each, order in zip(inputs, orders, strict=True):
        with blaming(each.source):
            each.layout = lay_out(each.table, each.roles, each.options, order, samples)
    groups = _grouped(inputs, lambda each: each.layout)
    worded = [group for group in groups if group[0].layout.values["has_words"]]
    queries = [words_query(g[0].table, g[0].roles, f"select {g[0].layout.cells} {_CELLS}") for g in worded]
    for group, rows in zip(worded, run(fetch, list(map(_scan, worded, queries))), strict=True):
        for each in group:
            each.layout = replace(each.layout, meanings=tuple(Meaning(*row) for row in rows or [[""]]))
    return groups


def _verdict(con: Connection, each: Input, is_mostly_unreadable: bool) -> Staged:
    name = each.owner.source if each.owner else containers.name_of(each.source)
    n_rows, n_unreadable = each.count(), each.count(only_unreadable=True)
    reading = each.reading | {MARKS: option_marks(each.table, each.options)}
    if not each.roles:
        return Staged(name, 0, True, reading, "")
    causes = [tally for tally in each.tallies if tally.doubt]
    if n_unreadable * 2 > n_rows and (n_rows > _FEW_ROWS or is_mostly_unreadable):
        causes += [tally for tally in each.tallies if tally.fault]
    for cause in causes:
        row = f"from ({_judged([each])}) where line = {cause.line}"
        query = rules.apply(row, "refusals", n_rows=n_rows, n_unreadable=n_unreadable)
        complaint, start = fetch(con, _scan([each], query))[0]
        with blaming(each.source):
            raise CalltideError(complaint or times.unclear_order(start))
    start, clock = each.layout.spellings["start"], "wall clock"
    if start.zone or any(tally.has_offset for tally in each.tallies):
        clock = f"local, in {start.zone}" if start.zone else "local, with offsets"
    elif (
        sum(tally.n_rows for tally in each.tallies if tally.has_offset is not None) * 2
        > n_rows - n_unreadable
    ):
        clock = "UTC"
    reading = describe(each.table, each.roles, each.layout, each.options) | reading | {"clock": clock}
    if start.count == "seconds" or start.lacks_year:
        reading["clock"] = "relative"
    return Staged(name, n_rows, clock != "UTC" and start.count != "seconds", reading, each.query)
