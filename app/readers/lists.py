"""The files that go beside a log: churn labels, lists of numbers, and facts about people."""

import math
import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from calltide.errors import CalltideError
from calltide.readers import grids, times
from calltide.readers.durations import decimal_mark, parse_duration
from calltide.readers.numbers import canonical_numbers
from calltide.readers.options import ReadOptions
from calltide.readers.text import Row
from calltide.readers.vocabulary import BLANK, COLUMN_NAMES, plain

if TYPE_CHECKING:
    import pyarrow

_NUMBER_NAMES = [
    "number",
    "phonenumber",
    "msisdn",
    *COLUMN_NAMES["owner"],
    "phone",
    "caller",
    "customerid",
    "id",
]
_DATE_NAMES = ["churnedon", "churndate", "churnedat", "datechurned", "churned", "date", "day", "enddate"]


def read_churn_labels(con: duckdb.DuckDBPyConnection, path: Path, options: ReadOptions) -> "pyarrow.Table":
    """A row (spelling, churned_on) for each number that has a date. A blank date is somebody who stayed."""
    import pyarrow

    with grids.blaming(path):
        labels = _labels(grids.all_rows(con, path, options.encoding))
        texts = {text for _, _, text in labels}
        order = times.spelling_of([], options.time_format, None).order
        allowed = times.orders_allowed(texts)
        if allowed is not None and len(allowed) == 1:
            order = allowed[0]
        elif allowed is not None and order is None:
            raise times.ambiguous_order(min(texts))
        dates = {text: _date(text, order) for text in texts}
        for line, _, text in labels:
            if dates[text] is None:
                raise CalltideError(f"line {line:,} has no date such as 2024-05-31, but {text[:40]!r}.")
    return pyarrow.table(
        {
            "spelling": pyarrow.array([number for _, number, _ in labels], pyarrow.string()),
            "churned_on": pyarrow.array([dates[text] for _, _, text in labels], pyarrow.date32()),
        }
    )


def _labels(rows: list[Row]) -> list[tuple[int, str, str]]:
    """Line, number and date, from the columns with the usual names, or else the first two."""
    rows = [row for row in rows if sum(map(bool, row[1])) and not grids.is_comment(row[1], len(rows[-1][1]))]
    first = next((i for i, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), None)
    if first is None:
        raise CalltideError("churn labels need two columns: a number, and the date on which it left.")
    names = [plain(cell) for cell in rows[first][1]]
    day = next((names.index(name) for name in _DATE_NAMES if name in names), 1)
    number = next((names.index(name) for name in _NUMBER_NAMES if name in names), 0 if day else 1)
    has_header = not times.shape(rows[first][1][day])
    return [
        (line, cells[number], cells[day])
        for line, cells in rows[first + has_header :]
        if len(cells) > max(number, day) and cells[day].lower() not in BLANK
    ]


def _date(text: str, order: str | None) -> date | None:
    if text.isascii() and text.isdigit() and len(text) == 10:
        return date(1970, 1, 1) + timedelta(seconds=int(text))
    parsed = times.parse_time(text, order)
    return parsed[0].date() if parsed else None


def _table(rows: list[Row], least: int) -> tuple[list[str], int, list[list[str]]]:
    """The header, the number's column and the records."""
    rows = [row for row in rows if any(row[1]) and not grids.is_comment(row[1], len(rows[-1][1]))]
    full = [cells for _, cells in rows if sum(map(bool, cells)) >= least]
    if not full:
        raise CalltideError("it needs a number on each line" + ", and then facts about it." * (least > 1))
    for cells in full[:20]:
        names = [plain(cell) for cell in cells]
        if column := [names.index(name) for name in _NUMBER_NAMES if name in names]:
            return cells, column[0], full[full.index(cells) + 1 :]
    if least > 1 or (not re.search(r"\d", full[0][0]) and re.search(r"\d", full[-1][0])):
        return full[0], 0, full[1:]
    return [], 0, full


def read_numbers(con: duckdb.DuckDBPyConnection, path: Path, options: ReadOptions) -> "pyarrow.Table":
    """A row (spelling) for each number in a list, which may have a header and other columns."""
    import pyarrow

    with grids.blaming(path):
        grid = grids.samples(con, path, options.encoding)[0][0]
        rows = grids.all_rows(con, path, options.encoding)
        if len(grid.separator) > 1:
            rows = list(grids.rows(replace(grid, separator=",")))
        _, column, records = _table(rows, 1)
    spellings = [cells[column].strip() for cells in records if len(cells) > column]
    return pyarrow.table({"spelling": pyarrow.array(spellings, pyarrow.string())})


def read_attributes(con: duckdb.DuckDBPyConnection, path: Path, options: ReadOptions) -> "pyarrow.Table":
    """A row (spelling, attribute, value, kind) for each number and each other column."""
    import pyarrow

    with grids.blaming(path):
        header, number, records = _table(grids.all_rows(con, path, options.encoding), 2)
        records = [cells + [""] * len(header) for cells in records]
        facts = []
        for column, name in enumerate(header):
            if name and column != number:
                kind, values = _values({cells[column] for cells in records}, options)
                facts += [(cells[number], name, values.get(cells[column]), kind) for cells in records]
        schema = pyarrow.schema(dict.fromkeys(["spelling", "attribute", "value", "kind"], pyarrow.string()))
        table = pyarrow.Table.from_pylist([dict(zip(schema.names, f, strict=True)) for f in facts], schema)
        con.register("facts", table)
        numbers = canonical_numbers(con, "(select distinct spelling from facts)", options)
        rows = f"from facts join {numbers} using (spelling) where number is not null"
        for who, what in con.execute(
            f"select number, attribute {rows} group by all having count(distinct value) > 1 order by all"
        ).fetchall():
            raise CalltideError(f"{who} has rows that disagree on {what!r}. Keep one row for each number.")
        return con.sql(
            f"select min(spelling) as spelling, attribute, max(value) as value, kind {rows} "
            "group by number, attribute, kind order by all"
        ).to_arrow_table()


def _values(cells: set[str], options: ReadOptions) -> tuple[str, dict[str, str]]:
    texts = {text for text in cells if text.lower() not in BLANK}
    if texts and all(times.shape(text) in ("date", "moment") for text in texts):
        orders = times.orders_allowed(texts)
        order = orders[0] if orders and len(orders) == 1 else None
        return "date", {text: str(day) for text in texts if (day := _date(text, order))}
    if texts and all(re.fullmatch(r"-?(?!0\d)\d[\d., ]*", text) for text in texts):
        mark = options.decimal or decimal_mark(texts) or (None if "," in "".join(texts) else ".")
        numbers = {text: parse_duration(text, 1, mark) or 0 for text in texts}
        if not any(map(math.isnan, numbers.values())):
            return "number", {text: f"{number:.15g}" for text, number in numbers.items()}
    return "category", {text: text for text in texts}
