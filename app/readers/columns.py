"""Finds the header in a sample of rows, and the column for each role."""

import re
from collections import Counter
from dataclasses import dataclass

from calltide.errors import CalltideError
from calltide.readers import times
from calltide.readers.grids import Body, is_comment
from calltide.readers.options import ReadOptions
from calltide.readers.text import Row
from calltide.readers.vocabulary import (
    BLANK,
    COLUMN_NAMES,
    FORMATS,
    VAGUE_NAMES,
    Format,
    meaning,
    plain,
    stem,
    unit_of,
)

NAMED_ROLES = tuple(COLUMN_NAMES)
FEW_WORDS = 20  # A column of directions, kinds or statuses holds no more.
_MAX_TITLE_ROWS = 100


@dataclass(frozen=True)
class Table:
    """A sample with its header set apart."""

    body: Body
    records: list[list[str]]
    format: Format | None = None

    def values(self, *columns: int) -> list[str]:
        """The sample's values in a column, or in several joined, where they are not blank."""
        joined = (row[columns[0]] for row in self.records)
        if len(columns) > 1:
            joined = (" ".join(row[column] for column in columns).strip() for row in self.records)
        return [value for value in joined if value.lower() not in BLANK]

    def label(self, column: int) -> str:
        header = self.body.header
        return header[column] if column < len(header) and header[column] else f"column {column + 1}"


def find_table(sample: list[Row], options: ReadOptions, has_header: bool) -> Table:
    """The header is the first row with the usual names, or else the first full row if it is all words."""
    if has_header:
        return _below(sample, 0)
    width = _usual_width(sample)
    for index, (_, cells) in enumerate(sample[:_MAX_TITLE_ROWS]):
        if len(cells) * 2 > width and _is_header(cells, options):
            return _below(sample, index)
    rows = [row for row in sample if not is_comment(row[1], width)] or sample
    first = next((row for row in rows if len(row[1]) >= width and sum(map(bool, row[1])) > 1), rows[0])
    for known in FORMATS:
        if _fits_layout(known, [cells for _, cells in rows]):
            full = [row for row in rows if len(row[1]) >= len(known.layout) and sum(map(bool, row[1])) > 3]
            width = max(len(cells) for _, cells in full)
            return _table(rows, Body(full[0][0], width, known.layout), known)
    if not any(times.shape(cell) for cell in first[1]):
        return _below(sample, sample.index(first))
    opening = next(row for row in rows if any(times.shape(cell) for cell in row[1]) and len(row[1]) >= width)
    while width > 3 and not any("".join(cells[width - 1 :]) for _, cells in rows):
        width -= 1
    return _table(rows, Body(opening[0], width, []), None)


def _usual_width(sample: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in sample if not is_comment(cells, 0))
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=0)


def _is_header(cells: list[str], options: ReadOptions) -> bool:
    names = {plain(cell) for cell in cells} | {stem(cell) for cell in cells}
    given = [plain(part) for role in NAMED_ROLES for part in str(getattr(options, role) or "").split("+")]
    n_roles = sum(not names.isdisjoint(usual) for usual in COLUMN_NAMES.values())
    n_given = len(names.intersection(name for name in given if name and not name.isdigit()))
    is_data = any(times.shape(cell) in ("moment", "date") for cell in cells)
    return bool(_known_format(cells)) or (n_roles + n_given >= 3 and not is_data)


def _known_format(header: list[str]) -> Format | None:
    names = {plain(name) for name in header}
    return next((known for known in FORMATS if names.issuperset(map(plain, known.needs))), None)


def _fits_layout(known: Format, rows: list[list[str]]) -> bool:
    def fits(cells: list[str]) -> bool:
        return 0 <= len(cells) - len(known.layout) <= known.extra + (not cells[-1]) and all(
            re.fullmatch(pattern, cells[known.layout.index(name)]) for name, pattern in known.patterns.items()
        )

    wide = [cells for cells in rows[:50] if sum(map(bool, cells)) > 3]
    return bool(known.layout) and sum(map(fits, wide)) * 2 > len(wide)


def _below(sample: list[Row], index: int) -> Table:
    line, header = sample[index]
    rest = sample[index + 1 :]
    if header[:1] in (["#"], ["%"]) and _usual_width(rest) == len(header) - 1:
        header = header[1:]
    elif rest and all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for _, row in rest):
        header = ["", *header] if rest[0][1][0] == "1" else header  # R gives its row numbers no name.
    known = _known_format(header)
    if known and known.type_row and rest and not any(cell.isdigit() for cell in rest[0][1]):
        line = rest[0][0]
    return _table(rest, Body(line + 1, len(header), header), known)


def _table(rows: list[Row], body: Body, known: Format | None) -> Table:
    records = [
        (cells + [""] * body.width)[: body.width]
        for line, cells in rows
        if line >= body.first_line and cells != body.header and not is_comment(cells, body.width)
    ]
    return Table(body, records, known)


def find_roles(table: Table, options: ReadOptions) -> dict[str, list[int]]:
    """The column of each role that the table has. A time may take two columns, and a status several."""
    given = {
        role: _given(table, role, name)
        for role in NAMED_ROLES
        if (name := getattr(options, role)) is not None
    }
    taken = {column for columns in given.values() for column in columns}
    usual = _usual_roles(table, set() if table.format else taken)
    roles = {role: columns for role, columns in usual.items() if taken.isdisjoint(columns)} | given
    if "duration" in given and times.usual_shape(table.values(*given["duration"])) == "moment":
        roles["end"] = roles.pop("duration")
    elif "end" in given and "duration" not in given:
        roles.pop("duration", None)
    if "duration" in roles:
        roles.pop("end", None)
    _settle_parties(table, roles, given)
    if "start" not in roles:
        raise _missing(table, "start time", "--start")
    return roles


def _settle_parties(table: Table, roles: dict[str, list[int]], given: dict[str, list[int]]) -> None:
    """Leaves either a caller and a callee, or the other party and a direction."""
    if not table.body.header and not given.keys() & {"owner", "other"}:
        for role, column in (("caller", 0), ("callee", 1)):
            if column < table.body.width and [column] not in roles.values():
                roles.setdefault(role, [column])
    is_owner = "caller" in roles and stem(table.label(roles["caller"][0])) in COLUMN_NAMES["owner"]
    is_told = given.keys() & {"direction", "owner", "other"} or ("callee" in given and "caller" not in roles)
    lacks_a_party = not {"caller", "callee"} <= roles.keys() and roles.keys() & {"owner", "other"}
    if "direction" in roles and (is_told or is_owner or lacks_a_party):
        for role, stand_in in (("owner", "caller"), ("other", "callee")):
            if stand_in in roles and (role not in roles or stand_in in given):
                roles[role] = roles[stand_in]
            roles.pop(stand_in, None)
        if "other" not in roles:
            raise _missing(table, "other party", "--other")
        return
    if "owner" in roles and "callee" in roles:
        roles.setdefault("caller", roles["owner"])
    absent = [role for role in ("caller", "callee") if role not in roles]
    if absent:
        hint = " (or, in a phone's log, --direction)" if "other" in roles else ""
        raise _missing(table, " or the ".join(absent), " and ".join(f"--{role}" for role in absent) + hint)
    # The parties are named outright, so a direction in words can only tell of missed calls.
    for column in roles.pop("direction", []):
        if not any(value.isdigit() for value in table.values(column)):
            roles.setdefault("status", []).append(column)
    roles.pop("owner", None)
    roles.pop("other", None)


def _usual_roles(table: Table, taken: set[int]) -> dict[str, list[int]]:
    header = table.body.header
    if table.format:
        positions = {plain(name): column for column, name in enumerate(header)}
        wanted = table.format.columns.items()
        return {role: [positions[plain(name)]] for role, name in wanted if plain(name) in positions}
    if not header:
        is_dated = [_is_dated(table, column) for column in range(table.body.width)]
        return {"start": [2]} if len(is_dated) == 3 and (is_dated[2] or not any(is_dated)) else {}
    found = {role: named(table, names, taken) for role, names in COLUMN_NAMES.items()}
    roles = {role: columns[:1] for role, columns in found.items()}
    roles["start"] = _time_columns(table, found["start"])
    roles["end"] = _time_columns(table, found["end"])
    start, end = (
        times.usual_shape(table.values(*roles[role])) if roles[role] else None for role in ("start", "end")
    )
    if end not in ("moment", "clock") and not end == start == "number":
        roles["end"] = []
    elif roles["duration"] and not table.values(*roles["duration"]):
        roles["duration"] = []
    roles["status"] = found["status"]
    for column in named(table, VAGUE_NAMES, taken):
        meanings = [meaning(header[column], value) for value in set(table.values(column))]
        if len(meanings) > FEW_WORDS and not any(said.kind for said in meanings):
            continue
        is_coded = any(value.isdigit() for value in table.values(column))
        is_android = "number" in map(plain, header)
        if any(said.is_outgoing is not None for said in meanings) and (is_android or not is_coded):
            roles["direction"] = roles["direction"] or [column]
        if not is_coded:
            roles["kind"].append(column)
    return {role: columns for role, columns in roles.items() if columns}


def named(table: Table, names: list[str], taken: set[int]) -> list[int]:
    """The columns that have one of the names, likeliest first. Those with no values come last."""
    ranks = {}
    for column, name in enumerate(table.body.header):
        key = plain(name) if plain(name) in names else stem(name)
        if key in names and column not in taken:
            ranks[column] = (not table.values(column), names.index(key), unit_of(name))
    columns = sorted(ranks, key=ranks.__getitem__)
    labels = [plain(table.label(column)) for column in columns[:2]]
    if len(columns) > 1 and labels[0] == labels[1] and table.values(columns[0]) != table.values(columns[1]):
        raise CalltideError(
            f"columns {columns[0] + 1} and {columns[1] + 1} are both named {table.label(columns[0])!r}. "
            "Choose one by its position, with a column option such as --caller 2."
        )
    return columns


def _is_dated(table: Table, column: int) -> bool:
    values = table.values(column)
    found = times.usual_shape(values)
    return found == "moment" or (
        found == "number" and bool(re.fullmatch(r"1\d{9}(\d{3})*(\.\d*)?", values[0]))
    )


def _time_columns(table: Table, candidates: list[int]) -> list[int]:
    """A column of whole times; or else a date and a time of day; or else the likeliest."""
    shapes = {column: times.usual_shape(table.values(column)) for column in candidates}
    dates = [
        column
        for column in candidates
        if shapes[column] == "date"
        or (
            shapes[column] == "number"
            and stem(table.label(column)) == "date"
            and not _is_dated(table, column)
        )
        or (shapes[column] == "moment" and all(v.endswith(" 00:00:00") for v in table.values(column)))
    ]
    whole = [column for column in candidates if column not in dates and _is_dated(table, column)]
    clocks = [
        column for column in candidates if shapes[column] in ("clock", "number") and column not in dates
    ]
    if dates and clocks and not whole:
        return [dates[0], clocks[0]]
    return (whole or clocks or candidates)[:1]


def _given(table: Table, role: str, name: str | int) -> list[int]:
    text = str(name).strip()
    header = table.body.header
    if isinstance(name, str) and text in header:
        return [header.index(text)]
    if text.isdecimal() and 1 <= int(text) <= table.body.width:
        return [int(text) - 1]
    if matches := [column for column, label in enumerate(header) if plain(label) == plain(text) != ""]:
        return matches[:1]
    if role in ("start", "end") and text.count("+") == 1:
        return [column for part in text.split("+") for column in _given(table, role, part)]
    raise CalltideError(f"it has no column {text!r} for --{role}. {_listing(table)}")


def _missing(table: Table, what: str, flags: str) -> CalltideError:
    return CalltideError(f"no column is known to hold the {what}. Name it with {flags}. {_listing(table)}")


def _listing(table: Table) -> str:
    if not table.body.header:
        return f"It has no header, so columns go by position, from 1 to {table.body.width}."
    return "Its columns are: " + ", ".join(repr(name[:40]) for name in table.body.header[:40]) + "."
