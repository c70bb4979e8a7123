"""How a table's cells become calls: the values that the files in sql/reading take, and the query itself."""

import re
from dataclasses import dataclass, replace
from typing import Any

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

    cells: dict[str, str]  # The SQL for each role's cell.
    spellings: dict[str, Spelling]  # Of start, answer and end.
    values: dict[str, Any]
    meanings: tuple[Meaning, ...] = (Meaning(""),)  # Of all the words in the files.

    def words(self, cells: str) -> str:
        return rules.apply(f"select {self.cells['words']} as words from ({cells})", "words", **self.values)

    def judged(self, cells: str) -> str:
        """All that the rules make of a query of cells, which also has `source_index` and `owner`."""
        rows = f"select *, {', '.join(f'{sql} as {name}' for name, sql in self.cells.items())} from ({cells})"
        said: dict[str, Any] = {
            name: [getattr(meaning, name) for meaning in self.meanings] for name in Meaning._fields
        }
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
        zone = self.spellings["start"].zone
        return rules.apply(rows, "durations", "parties", "reasons", zone=zone, **self.values)


def columns_of(roles: Roles) -> list[int]:
    return sorted({column for columns in roles.values() for column in columns})


def lay_out(table: Table, roles: Roles, options: ReadOptions, order: str | None, samples: Samples) -> Layout:
    def cell(*names: str, place: int = 0) -> str:
        columns = next((roles[name] for name in names if name in roles), [])
        return f"c{columns[place]}" if place < len(columns) else _NO_TEXT

    worded = sorted({column for role in ("direction", "kind", "status") for column in roles.get(role, [])})
    cells = {
        "first_cell": cell("caller", "owner"),
        "second_cell": cell("callee", "other"),
        "tower_cell": cell("cell"),
        "duration_cell": cell("duration"),
        "words": " || chr(31) || ".join(f"coalesce(c{c}::varchar, '')" for c in worded) or _NO_TEXT,
    }
    for role in ("start", "answer", "end"):
        cells |= {f"{role}_cell": cell(role), f"{role}_clock": cell(role, place=1)}
    start = roles["start"]
    shape = samples.usual_shape(time_sample(table, start))
    if not options.time_format and shape in ("date", "clock"):
        lacking = "time of day" if shape == "date" else "date"
        raise CalltideError(
            f"the start times in {table.label(start[0])!r} have no {lacking}. "
            "If another column has it, name both: --start DATE+TIME. Otherwise give --time-format."
        )
    spellings: dict[str, Spelling] = {
        role: _spelling(table, roles[role], options, order, samples)
        for role in ("start", "end")
        if role in roles
    }
    if "answer" in roles:
        spellings["answer"] = spellings["start"]
    end_is_clock = "end" in roles and samples.usual_shape(time_sample(table, roles["end"])) == "clock"
    if end_is_clock:
        cells |= {"end_cell": "'2000-01-01'", "end_clock": cell("end")}
        spellings["end"] = Spelling(has_clock=True, pattern="%Y-%m-%d %H:%M:%S")
    durations = table.values(roles["duration"][0]) if "duration" in roles else []
    has_names = bool(table.body.header) and not table.container.types
    values = {
        "word_columns": [
            {"is_direction": column in roles.get("direction", []), "codes": codes_for(table.label(column))}
            for column in worded
        ],
        "is_phone_log": "other" in roles,
        "has_answer": "answer" in roles,
        "end_is_clock": end_is_clock,
        "is_counted": bool(spellings["start"].count),
        "unit_s": _duration_unit(table, roles["duration"][0]) if "duration" in roles else 1,
        "decimal_mark": options.decimal or decimal_mark(durations, table.container.separator),
        "width": table.body.width,
        "start_position": start[-1] + 1,
        "start_name": table.label(start[-1]) if has_names else None,
        "header": "".join(map(table.label, columns_of(roles))),
    }
    return Layout(cells, spellings, values)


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
    zone = options.timezone
    if not kind.startswith("TIMESTAMP"):
        spelling = times.spelling_of(time_sample(table, columns), options.time_format, order, samples)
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
    zone = None if spelling.count == "seconds" else zone
    is_utc = bool(table.format and table.format.utc) or bool(
        {"utc", "gmt"} & {*words_in(table.label(columns[-1]))}
    )
    digits = _clock_digits(table, columns, options.time_format)
    return replace(
        spelling, has_clock=len(columns) > 1, clock_digits=digits, is_utc=is_utc, written_zone=zone, zone=zone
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
    if table.format:
        reading["format"] = table.format.name
    for role, columns in roles.items():
        if role != "kind" or any(meaning.tells_kind for meaning in layout.meanings):
            reading[role] = labels_of(table, columns)
    if layout.values["unit_s"] != 1:
        reading["duration"] += f", in units of {layout.values['unit_s']:g} s"
    spelled = "timestamps" if start.is_typed else start.zoned_pattern or start.pattern or "text"
    reading["time spelling"] = COUNTS[start.count]["label"] if start.count else spelled
    if start.day_first is not None:
        reading["date order"] = times.DAY_FIRST if start.day_first else times.MONTH_FIRST
    return reading


def labels_of(table: Table, columns: list[int]) -> str:
    """A "name" with a run of digits may be somebody's number."""
    labels = (f"column {c + 1}" if re.search(r"\d{4}", table.label(c)) else table.label(c) for c in columns)
    return " + ".join(dict.fromkeys(labels))
