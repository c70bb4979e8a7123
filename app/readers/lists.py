"""The files that go beside a log: lists of numbers, churn labels, and facts about people."""

import re
from dataclasses import replace
from pathlib import Path

from calltide.database.quoting import literal
from calltide.database.session import Connection, column
from calltide.errors import CalltideError
from calltide.readers import containers, header, rules, text, times
from calltide.readers.containers import Body, blaming
from calltide.readers.header import Table
from calltide.readers.layout import decimal_mark
from calltide.readers.numbers import canonical_numbers
from calltide.readers.options import ReadOptions
from calltide.readers.samples import Samples
from calltide.readers.survey import check_options
from calltide.readers.text import Arrow
from calltide.readers.vocabulary import COLUMN_NAMES, LIST_NAMES, plain

_NUMBER_NAMES = [*LIST_NAMES["number"], *COLUMN_NAMES["owner"], *LIST_NAMES["vague_number"]]


def read_numbers(con: Connection, path: Path, options: ReadOptions) -> Arrow:
    """A row (spelling) for each number in a list, which may have a header and other columns."""
    with blaming(path):
        number = _column(_load(con, path, options, least=1), _NUMBER_NAMES, 0)
        query = f"select id as spelling from list_cells where place = {number} and id notnull order by line"
        return con.sql(query).to_arrow_table()


def read_churn_labels(con: Connection, path: Path, options: ReadOptions) -> Arrow:
    """A row (spelling, churned_on) for each number that has a date. A blank date is somebody who stayed."""
    with blaming(path):
        table = _load(con, path, options, least=2)
        day = _column(table, LIST_NAMES["churned_on"], 1)
        rows = f"""from ({_dates(con, day, options)}) as dates join list_cells as numbers using (line)
            where numbers.place = {_column(table, _NUMBER_NAMES, 0 if day else 1)}"""
        for line, cell in con.execute(
            f"select line, dates.id {rows} and value is null order by 1"
        ).fetchall():
            raise CalltideError(f"line {line:,} has no date such as 2024-05-31, but {cell[:40]!r}.")
        query = f"select numbers.id as spelling, value::date as churned_on {rows} order by line"
        return con.sql(query).to_arrow_table()


def read_attributes(con: Connection, path: Path, options: ReadOptions) -> Arrow:
    """A row (spelling, attribute, value, kind) for each number and each other column."""
    with blaming(path):
        table = _load(con, path, options, least=2)
        number = _column(table, _NUMBER_NAMES, 0)
        if table.body.header and not table.container.types and not _is_plainly_named(table, number):
            raise CalltideError(
                "its first row may be a header or somebody's facts. "
                "Give it a header whose first column holds the numbers and is named 'number'."
            )
        people = f"(select line, id as spelling from list_cells where place = {number})"
        numbers = canonical_numbers(con, f"(select distinct spelling from {people})", options)
        facts = " union all ".join(
            f"""select spelling, number, value, {literal(table.label(place))} as attribute, '{kind}' as kind
            from {people} join {numbers} using (spelling) left join ({values}) using (line)"""
            for place in range(table.body.width)
            if place != number and (not table.body.header or table.body.header[place])
            for kind, values in [_values(con, table, place, options)]
        )
        found = con.sql(rules.apply(facts, "attributes_given")).to_arrow_table()
        for row in found.filter(found["contradicted"].is_valid())[:1].to_pylist():
            raise CalltideError(
                "{contradicted} has rows that disagree on {attribute!r}. Keep one.".format(**row)
            )
        return found.drop_columns("contradicted")


def _is_plainly_named(table: Table, number: int) -> bool:
    """Names of attributes are stored unhidden. Past column 1, a word such as `user` may be a fact."""
    return plain(table.label(number)) in _NUMBER_NAMES and (
        number == 0 or all(re.search(r"\d", cell) for cell in table.values(number))
    )


def _load(con: Connection, path: Path, options: ReadOptions, least: int) -> Table:
    """Fills `list_cells` with each cell's `line`, `place` and text (`id`), which is NULL if it is blank."""
    check_options(con, options)
    container, head = next(iter(containers.heads(con, path, options.encoding, is_list=True)), (None, []))
    if container and least == 1 and container.separator.startswith(" "):  # Numbers hold spaces.
        container = replace(container, separator=",")
        head = containers.head(text.first_rows(path, container.encoding, ","))
    full = [row for row in head if sum(map(bool, row[1])) >= least and not header.is_comment(row[1])]
    if not container or not full:
        raise CalltideError(
            "it needs " + ("two columns: a number, and a fact." if least > 1 else "a number.")
        )
    width = header.usual_width(full)
    full = [row for row in full if len(row[1]) >= width]
    named = [
        row
        for row in full[:20]
        if {*map(plain, row[1])} & {*_NUMBER_NAMES} and not any(map(header.is_value, row[1]))
    ]
    has_digits = [bool(re.search(r"\d", cells[0]) or any(map(header.is_value, cells))) for _, cells in full]
    if named or full[0][0] == 0 or (not has_digits[0] and (least > 1 or all(has_digits[1:] or [False]))):
        table = header.below(container, head, head.index((named or full)[0]))
    else:
        table = Table(container, Body(full[0][0], width, width, []), [])
    with containers.cells(con, [container], table.body, range(table.body.width)) as cells:
        con.execute(f"create or replace temp table list_rows as {cells}")
    columns = (
        f"select line, {c} as place, c{c} as list_cell from list_rows" for c in range(table.body.width)
    )
    texts = " union all ".join(
        rules.apply(rows, "identifiers", "list_cells", role="list") for rows in columns
    )
    con.execute(f"create or replace temp table list_cells as {texts}; drop table list_rows")
    return table


def _column(table: Table, usual: list[str], otherwise: int) -> int:
    names = [plain(name) for name in table.body.header]
    return next((names.index(name) for name in usual if name in names), otherwise)


def _cells(place: int) -> str:
    return f"select *, id as list_cell, '' as list_clock from list_cells where place = {place} and id > ''"


def _dates(con: Connection, place: int, options: ReadOptions) -> str:
    samples = Samples(con)
    texts = column(
        con, f"select distinct regexp_replace(id, ' \\d+:.*', '') from ({_cells(place)}) order by 1"
    )
    dates = times.open_dates(texts, samples)
    orders = times.proven_orders(dates)
    order = orders.pop() if len(orders) == 1 else times.order_in(options.time_format)
    if not order and any(a != b for a, b, _ in dates):
        raise CalltideError(times.unclear_order(texts[0]) + " Or write them as 2024-05-31.")
    is_unix = all(re.fullmatch(r"\d{10}", text) for text in texts)
    spelling = times.spelling_of([], "unix" if is_unix else None, order, samples)
    return (
        f"select line, id, list_wall::date::varchar as value from ({spelling.apply(_cells(place), 'list')})"
    )


def _values(con: Connection, table: Table, place: int, options: ReadOptions) -> tuple[str, str]:
    """A column's kind, and a query for its values. Leading zeros make a code, such as a postcode."""
    texts = column(con, f"select distinct id from ({_cells(place)}) order by 1")
    if texts and all(
        look.shape in ("date", "moment") for look in Samples(con).looks(texts[:: len(texts) // 200 + 1])
    ):
        return "date", _dates(con, place, options)
    if texts and all(re.fullmatch(r"[-−]?(?!0\d)\d[\d.,'\s]*([Ee][-+]?\d+)?", text) for text in texts):
        mark = options.decimal or decimal_mark(texts, table.container.separator)
        rows = rules.apply(_cells(place), "decimals", role="list", decimal_mark=mark)
        unread = con.execute(
            f"select id, list_has_unclear_mark from ({rows}) where list_number is null"
        ).fetchall()
        if not unread:
            return "number", f"select line, printf('%.15g', list_number) as value from ({rows})"
        if all(is_unclear for _, is_unclear in unread):
            raise CalltideError(
                f"{unread[0][0]} may have a decimal mark or not. Give --decimal . or --decimal ,"
            )
    return "category", f"select line, id as value from ({_cells(place)})"
