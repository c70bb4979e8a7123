"""Reads a list of who churned, and when."""

from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from calltide.errors import CalltideError
from calltide.readers import grids, times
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
