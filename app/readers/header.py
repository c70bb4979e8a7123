"""Finds the header among a container's first rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from calltide.readers import containers, text
from calltide.readers.containers import Body, Container
from calltide.readers.options import ReadOptions
from calltide.readers.text import Row
from calltide.readers.vocabulary import BLANK, COLUMN_NAMES, FORMATS, NO_FORMAT, Format, plain, stem

_MOST_TITLE_ROWS = 100
_DATE_LIKE = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|\d\W*[^\W\d]{3,9}\W*\d\d")
_NUMBER_LIKE = re.compile(r"-?\d+([.,]\d*)?([Ee]\+?\d+)?")


@dataclass(frozen=True)
class Table:
    """A container's first rows, with the header set apart."""

    container: Container
    body: Body
    records: list[list[str]]
    format: Format = NO_FORMAT

    def values(self, column: int) -> list[str]:
        """The values in a column that are not blank."""
        return [row[column] for row in self.records if row[column].lower() not in BLANK]

    def sample(self, column: int) -> list[str]:
        values = self.values(column)
        return values[:: len(values) // 20 + 1]

    def label(self, column: int) -> str:
        header = self.body.header
        return header[column] if column < len(header) and header[column] else f"column {column + 1}"


def find_table(container: Container, head: list[Row], options: ReadOptions) -> Table:
    table = _find(container, head, options)
    is_short = table.body.header and table.records and not table.values(table.body.width - 1)
    if container.separator == text.SPACES_OUTSIDE_TIMES and is_short:
        # Between spaces, a date and a time are two cells if the header has a name for each.
        head = containers.head(text.first_rows(Path(container.source), container.encoding, text.SPACES))
        return _find(replace(container, separator=text.SPACES), head, options)
    return table


def _find(container: Container, head: list[Row], options: ReadOptions) -> Table:
    """The header is the first row with the usual names, or else the first full row if it is all words."""
    if head[0][0] == 0:
        return below(container, head, 0)
    width = usual_width(head)
    for index, (_, cells) in enumerate(head[:_MOST_TITLE_ROWS]):
        if len(cells) * 2 > width and _is_header(cells, options):
            return below(container, head, index)
        if index > 10 and len(cells) == width and any(map(_DATE_LIKE.match, cells)) and all(cells[:3]):
            break
    rows = [row for row in head if not is_comment(row[1])] or head
    for known in FORMATS:
        if _fits_layout(known, [cells for _, cells in rows]):
            first_line = next(n for n, cells in rows if len(cells) >= len(known.layout) and _is_wide(cells))
            names = known.layout + known.optional
            return _table(container, rows, Body(first_line, len(names), width, names), known)
    full = [row for row in rows if len(row[1]) >= width and sum(map(bool, row[1])) > 1] or rows
    if not any(map(is_value, full[0][1])):
        return below(container, head, head.index(full[0]))
    filled = width
    while filled > 3 and not any("".join(cells[filled - 1 :]) for _, cells in rows):
        filled -= 1
    return _table(container, rows, Body(full[0][0], filled, width, []))


def is_value(cell: str) -> bool:
    """Whether a cell is too like a number or a time to be a column's name."""
    return bool(_NUMBER_LIKE.fullmatch(cell) or _DATE_LIKE.search(cell))


def is_comment(cells: list[str]) -> bool:
    """Whether a row is left out of the sample. rows.sql decides for the file itself."""
    return bool(re.match(text.COMMENT + r"(\s|$|\D)", cells[0]))


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows if not is_comment(cells))
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=1)


def _is_wide(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 3


def _is_header(cells: list[str], options: ReadOptions) -> bool:
    names = {plain(cell) for cell in cells} | {stem(cell) for cell in cells}
    given = [
        plain(part) for role in COLUMN_NAMES for part in str(getattr(options, role, "") or "").split("+")
    ]
    n_roles = sum(not names.isdisjoint(usual) for usual in COLUMN_NAMES.values())
    n_given = len(names.intersection(name for name in given if name and not name.isdigit()))
    return bool(_known_format(cells).name) or (
        n_roles + n_given >= 3 and not any(map(_DATE_LIKE.match, cells))
    )


def _known_format(header: list[str]) -> Format:
    names = {plain(name) for name in header}
    return next(
        (known for known in FORMATS if known.needs and names >= {*map(plain, known.needs)}), NO_FORMAT
    )


def _fits_layout(known: Format, rows: list[list[str]]) -> bool:
    def fits(cells: list[str]) -> bool:
        return 0 <= len(cells) - len(known.layout) <= len(known.optional) + (not cells[-1]) and all(
            re.fullmatch(pattern, cells[known.layout.index(name)]) for name, pattern in known.patterns.items()
        )

    wide = list(filter(_is_wide, rows[:50]))
    return bool(known.layout) and sum(map(fits, wide)) * 2 > len(wide)


def below(container: Container, head: list[Row], index: int) -> Table:
    """The table whose header is this row."""
    (line, header), rest = head[index], head[index + 1 :]
    if header[0] in ("#", "%") and usual_width(rest) == len(header) - 1:
        header = header[1:]
    elif rest and all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for _, row in rest):
        header = ["", *header] if rest[0][1][0] == "1" else header  # R gives its row numbers no name.
    known = _known_format(header)
    if known.type_row and rest and not any(cell.isdigit() for cell in rest[0][1]):
        line = rest[0][0]
    return _table(container, rest, Body(line + 1, len(header), usual_width(rest), header), known)


def _table(container: Container, rows: list[Row], body: Body, known: Format = NO_FORMAT) -> Table:
    records = [
        (cells + [""] * body.width)[: body.width]
        for line, cells in rows
        if line >= body.first_line and cells != body.header and (container.types or not is_comment(cells))
    ]
    return Table(container, body, records, known)
