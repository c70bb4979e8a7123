"""How a table's cells become calls: the values that the files in sql/reading take, and the query itself."""

import re
from dataclasses import dataclass, replace
from typing import Any

from calltide.database.quoting import literal
from calltide.errors import CalltideError
from calltide.readers import rules, text, times
from calltide.readers.header import Table
from calltide.readers.options import ReadOptions
from calltide.readers.roles import Roles
from calltide.readers.samples import Meaning, Samples
from calltide.readers.times import Spelling
from calltide.readers.vocabulary import COUNTS, codes_for, unit_of, words_in

_NO_TEXT = "null::varchar"
_UTC_NAMES = re.compile(r"(Etc/)?(UTC|UCT|GMT[-+]?0?|Z|Zulu|Universal|Greenwich)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Files with equal layouts are read by one query."""

    cells: str  # The SQL for each role's cell.
    spellings: dict[str, Spelling]  # Of start, answer and end.
    values: dict[str, Any]
    meanings: tuple[Meaning, ...] = (Meaning(""),)  # Of all the words in the files.

    def judged(self, cells: str) -> str:
        """All that the rules make of a query of cells, which also has `source_index` and `owner`."""
        rows = f"select *, 0 as part, {self.cells} from ({cells})"
        said: dict[str, Any] = dict(
            zip(Meaning._fields, map(list, zip(*self.meanings, strict=True)), strict=True)
        )
        rows = rules.apply(rows, "meanings", known_words=tuple(said["words"]), **said)
        for role in ("start", "answer", "end"):
            absent = (
                f"null::timestamp as {role}_wall, {role}_wall as {role}_instant, {_NO_TEXT} as {role}_text"
            )
            spelling = self.spellings.get(role)
            rows = spelling.apply(rows, role) if spelling else f"select *, {absent} from ({rows})"
        for role in ("first", "second", "tower"):
            rows = rules.apply(rows, "identifiers", role=role)
        rows = rules.apply(rows, "decimals", role="duration", **self.values)
        groups = ["groups"] if self.values["is_phone_log"] else []
        return rules.apply(rows, "durations", *groups, "parties", "reasons", **self.values)


def columns_of(roles: Roles) -> list[int]:
    return sorted({column for columns in roles.values() for column in columns})


def role_cells(table: Table, roles: Roles, end_is_clock: bool = False) -> str:
    """The columns under the names that the rules know them by."""

    def cells(*names: str) -> list[str]:
        return [*(f"c{column}" for name in names for column in roles.get(name, [])), _NO_TEXT, _NO_TEXT]

    start, end, duration = cells("start"), ["'2000-01-01'"] * end_is_clock + cells("end"), cells("duration")
    words = [f"coalesce(c{column}::varchar, '')" for column in _worded(roles)]
    words.append(literal(_says(table, roles)))
    return f"""
        {cells("caller", "owner")[0]} as first_cell, {cells("callee", "other")[0]} as second_cell,
        {start[0]} as start_cell, {start[1]} as start_clock, {end[0]} as end_cell, {end[1]} as end_clock,
        {cells("answer")[0]} as answer_cell, {_NO_TEXT} as answer_clock, {cells("cell")[0]} as tower_cell,
        {duration[0]} as duration_cell, {duration[1]} as seconds_cell, {cells("device")[0]} as device_cell,
        {cells("parent_id")[0]} as parent_cell, {cells("call_id")[0]} as call_cell,
        {cells("call_id")[1]} as leg_cell, concat_ws(chr(31), {", ".join(words)}) as words"""


def _says(table: Table, roles: Roles) -> str:
    """Words that hold for every row. A phone's log with no direction is of outgoing calls."""
    return table.format.says + " out" * ("other" in roles and "direction" not in roles)


def _worded(roles: Roles) -> list[int]:
    return sorted({column for role in ("direction", "kind", "status") for column in roles.get(role, [])})


def words_query(table: Table, roles: Roles, rows: str) -> str:
    """What each value of `words` in the rows means."""
    columns = [
        (c in roles.get("direction", []), codes_for(table.label(c), table.format)) for c in _worded(roles)
    ]
    described = [{"is_direction": flag, "codes": codes} for flag, codes in [*columns, (True, [])]]
    return rules.apply(rows, "words", word_columns=described)


def lay_out(table: Table, roles: Roles, options: ReadOptions, order: str | None, samples: Samples) -> Layout:
    start, known, width = roles["start"], table.format, table.body.width
    texts = time_sample(table, start)
    if not options.time_format and (shape := samples.usual_shape(texts)) in ("date", "clock"):
        lacking = "time of day" if shape == "date" else "date"
        raise CalltideError(
            f"the start times in {table.label(start[0])!r} have no {lacking}. "
            "If another column has it, name both: --start DATE+TIME. Otherwise give --time-format."
        )
    spelling = _spelling(table, start, options, order, samples)
    spellings = {"start": spelling} | ({"answer": spelling} if "answer" in roles else {})
    end_is_clock = "end" in roles and samples.usual_shape(time_sample(table, roles["end"])) == "clock"
    if end_is_clock:
        spellings["end"] = Spelling(has_clock=True, pattern="%Y-%m-%d %H:%M:%S")
    elif "end" in roles:
        spellings["end"] = _spelling(table, roles["end"], options, order, samples)
    durations = table.values(roles["duration"][0]) if "duration" in roles else []
    # The columns after the start, in which a slip would not show. n_cells is explained in containers.py.
    unvouched = [column for column in columns_of(roles) if column > start[-1]]
    may_gain = unvouched == roles.get("duration") == [start[-1] + 1]
    values = {
        "is_phone_log": "other" in roles,
        "has_words": bool(_worded(roles) or _says(table, roles)),
        "has_answer": "answer" in roles,
        "has_other_rows": known.other_rows,
        "end_is_clock": end_is_clock,
        "is_counted": bool(spelling.count),
        "is_by_minute": not any(look.has_seconds for look in samples.looks(texts))
        and (len({*texts}) > 2 or "%S" not in (spelling.pattern or "%S")),
        "zone": spelling.zone,
        "written_zone": spelling.written_zone,
        "unit_s": _duration_unit(table, roles["duration"][0]) if "duration" in roles else 1,
        "decimal_mark": options.decimal or decimal_mark(durations, table.container.separator),
        "menus": known.menus,
        "call_id_pattern": known.call_ids,
        "device": [*table.values(roles["device"][0]), None][0]
        if "device" in roles and "owner" not in roles
        else None,
        "width": width,
        "most_cells": width
        + (2 if not unvouched or table.body.header == known.layout + known.optional else may_gain),
        "start_position": start[-1] + 1,
        "start_name": table.label(start[-1]) if table.body.header and not table.container.types else None,
        "header": "".join(map(table.label, columns_of(roles))),
    }
    return Layout(role_cells(table, roles, end_is_clock), spellings, values)


def _clock_digits(table: Table, columns: list[int], time_format: str | None = None) -> int:
    clocks = table.values(columns[-1]) if len(columns) > 1 else []
    if sum(map(str.isdigit, clocks)) * 2 <= len(clocks):
        return 0
    return (
        6 if ("%S" in time_format if time_format else any(len(c) > 4 for c in clocks if c.isdigit())) else 4
    )


def time_sample(table: Table, columns: list[int]) -> list[str]:
    if len(columns) == 1:
        return table.sample(*columns)
    digits, pairs = (
        _clock_digits(table, columns),
        ((row[columns[0]], row[columns[1]]) for row in table.records),
    )
    texts = [
        f"{day.removesuffix(' 00:00:00')} {clock.zfill(digits)}" for day, clock in pairs if day and clock
    ]
    return texts[:: len(texts) // 20 + 1]


def _spelling(
    table: Table, columns: list[int], options: ReadOptions, order: str | None, samples: Samples
) -> Spelling:
    kind = table.container.type_of(columns[0]) if len(columns) == 1 else "VARCHAR"
    written_in_utc = bool(_UTC_NAMES.fullmatch(options.input_timezone or ""))
    zone = options.timezone or (None if written_in_utc else options.input_timezone)
    if not kind.startswith("TIMESTAMP"):
        texts = time_sample(table, columns)
        usual = table.format.time_format if samples.usual_shape(texts) == "number" else None
        spelling = times.spelling_of(texts, options.time_format or usual, order, samples)
        spelling = replace(spelling, is_typed=bool(spelling.count) and kind != "VARCHAR")
    elif "ZONE" not in kind and "TZ" not in kind:
        spelling = Spelling(is_typed=True)
    elif offset := re.fullmatch(
        r"([-+])(\d\d):?(\d\d)", own := table.container.arrow_type(columns[0]).tz or "UTC"
    ):
        spelling = Spelling(
            is_typed=True, stated_s=int(offset[1] + "60") * (int(offset[2]) * 60 + int(offset[3]))
        )
    else:
        spelling, zone = (
            Spelling(is_typed=True, stated_s=0),
            zone or (None if _UTC_NAMES.fullmatch(own) else own),
        )
    says_utc = table.format.utc or bool({"utc", "gmt"} & {*words_in(table.label(columns[-1]))})
    is_undated = spelling.count == "seconds" or spelling.lacks_year  # A zone's rules need the date.
    return replace(
        spelling,
        has_clock=len(columns) > 1,
        clock_digits=_clock_digits(table, columns, options.time_format),
        is_utc=written_in_utc if options.input_timezone else says_utc,
        written_zone=None if is_undated else options.input_timezone or zone,
        zone=None if is_undated else zone,
    )


def decimal_mark(values: list[str], separator: str) -> str | None:
    """The mark that the values prove. Failing that it is a point, unless there are signs of commas."""
    marks = {
        found[1] for value in values if (found := re.fullmatch(r"-?[\d.,\s]*([.,])(\d\d?|\d{4,})", value))
    }
    return marks.pop() if len(marks) == 1 else None if separator == ";" or "," in "".join(values) else "."


def _duration_unit(table: Table, column: int) -> float:
    """Seconds in a bare number. A spreadsheet counts a span in days, and a data frame in its own ticks."""
    bare = [value for value in table.values(column) if re.fullmatch(r"(?=.*[1-9])\d+([.,]\d+)?", value)]
    container, unit = table.container, unit_of(table.label(column))
    if container.type_of(column) == "BIGINT" and sum(len(value) > 3 for value in bare) * 2 > len(bare):
        unit = {"ms": 1e-3, "us": 1e-6, "ns": 1e-9}.get(
            getattr(container.arrow_type(column), "unit", ""), unit
        )
    is_tiny = sum(bool(re.match(r"0[.,]0[01]", value)) for value in bare) * 2 > len(bare)
    return 86400 if unit == 1 and is_tiny else unit


def describe(table: Table, roles: Roles, layout: Layout, options: ReadOptions) -> dict[str, str]:
    """What was read as what. It holds no value from the data, and no name of a file or sheet."""
    container, start = table.container, layout.spellings["start"]
    reading = {
        "file type": container.kind + (f", {len(container.sheets)} sheets" if container.sheets[1:] else "")
    }
    if container.separator:
        reading["file type"] = f"text separated by {text.SEPARATORS.get(container.separator, 'spaces')}"
    if container.encoding:
        is_sure = options.encoding or container.encoding.startswith("utf")
        reading["encoding"] = container.encoding + ("" if is_sure else ", guessed")
    if table.format.name:
        reading["format"] = table.format.name
    for role, columns in roles.items():
        if table.format.says != "data" and (
            role != "kind" or any(said.tells_kind for said in layout.meanings)
        ):
            reading[role] = labels_of(table, columns)
    if layout.values["unit_s"] != 1 and len(roles["duration"]) == 1:
        reading["duration"] += f", in units of {layout.values['unit_s']:g} s"
    spelled = "timestamps" if start.is_typed else start.zoned_pattern or start.pattern or "text"
    reading["time spelling"] = COUNTS[start.count]["label"] if start.count else spelled
    if start.lacks_year:
        reading["time spelling"] = spelled.removeprefix("%Y ")
        reading["unknown in dates"] = "year" if re.search("%-?[mbBj]", spelled) else "year or month"
    if (options.region or "").lower() == "none":
        reading["numbers"] = "as written"
    if start.day_first is not None:
        reading["date order"] = times.DAY_FIRST if start.day_first else times.MONTH_FIRST
    return reading


def labels_of(table: Table, columns: list[int]) -> str:
    """A "name" with a run of digits may be somebody's number."""
    labels = (f"column {c + 1}" if re.search(r"\d{4}", table.label(c)) else table.label(c) for c in columns)
    return " + ".join(dict.fromkeys(labels))
