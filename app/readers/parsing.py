"""The query that turns a source's cells into parsed rows.

Each value is tried with a built-in function for the spelling that the sample showed. Only where that fails
does DuckDB call the general parsers, which are in Python.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import uuid4

import duckdb

from calltide.database.quoting import literal
from calltide.errors import CalltideError
from calltide.readers import times
from calltide.readers.durations import parse_duration
from calltide.readers.layout import Layout
from calltide.readers.time_columns import local_zone, time_text, with_time
from calltide.readers.vocabulary import BLANK, meaning

UNREADABLE = "unreadable"  # Every reason that counts towards a refusal starts so.
OTHER_HEADER = f"{UNREADABLE} header"
_LONGEST_CALL_S = 7 * 86400
_BLANKS = ", ".join(map(literal, BLANK))
_COMMON_WORDS = ("", "in", "out", "call", "text")
# Flags for what the words in a row say.
_OUTGOING, _INCOMING, _TEXT, _NEITHER, _UNANSWERED = 1, 2, 4, 8, 16


class Parser:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.refusal: CalltideError | None = None
        self.unreadable_time: str | None = None
        self._suffix = uuid4().hex

    @contextmanager
    def registered(self, con: duckdb.DuckDBPyConnection) -> Iterator[None]:
        functions: dict[str, tuple[Any, list[Any], Any]] = {
            "time": (
                self._guarded(self._general_time),
                ["VARCHAR"],
                "STRUCT(wall TIMESTAMP, ahead_s BIGINT)",
            ),
            "duration": (self._guarded(self._general_duration), ["VARCHAR"], "DOUBLE"),
            "flags": (self._flags, ["BIGINT", "VARCHAR"], "INTEGER"),
        }
        special: Any = "special"
        for name, (function, parameters, result) in functions.items():
            con.create_function(f"{name}_{self._suffix}", function, parameters, result, null_handling=special)
        try:
            yield
        except duckdb.Error:
            if self.refusal:
                raise self.refusal from None
            raise
        finally:
            for name in functions:
                con.remove_function(f"{name}_{self._suffix}")

    def _guarded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(text: str) -> Any:
            try:
                return function(text)
            except CalltideError as error:
                self.refusal = error
                raise

        return call

    def _general_time(self, text: str) -> tuple[datetime, int | None] | None:
        spelling = self.layout.spellings["start"]
        parsed = times.parse_time(text, spelling.order)
        if parsed is None:
            self.unreadable_time = self.unreadable_time or text
            allowed = times.orders_allowed([text])
            if spelling.order and not spelling.is_given and allowed and spelling.order not in allowed:
                raise times.ambiguous_order(text)
        return parsed

    def _general_duration(self, text: str) -> float | None:
        seconds = parse_duration(text, self.layout.duration_unit, self.layout.decimal_mark)
        return float("inf") if seconds != seconds else seconds

    def _flags(self, column: int, value: str) -> int:
        header = self.layout.body.header
        said = meaning(header[column] if column < len(header) else "", value)
        flags = {"text": _TEXT, "neither": _NEITHER}.get(
            said.kind or "", 0
        ) | _UNANSWERED * said.is_unanswered
        if column in self.layout.roles.get("direction", []) and said.is_outgoing is not None:
            flags |= _OUTGOING if said.is_outgoing else _INCOMING
        return flags

    def query(self, cells: str) -> str:
        """The staged rows, from a query of `line_offset`, `c0`, `c1`..."""
        roles = self.layout.roles
        for role in self.layout.spellings:
            cells = with_time(self.layout, role, cells, f"time_{self._suffix}")
        is_phone_log = "direction" in roles
        caller, callee, cell = self._identifier("caller"), self._identifier("callee"), self._cell()
        outgoing = "null::boolean"
        if is_phone_log:
            owner = literal(self.layout.owner) if self.layout.owner else self._identifier("owner")
            other = self._identifier("other")
            outgoing = (
                f"case when flags & {_OUTGOING} > 0 then true when flags & {_INCOMING} > 0 then false end"
            )
            caller = f"if(flags & {_OUTGOING} > 0, {owner}, {other})"
            callee = f"if(flags & {_OUTGOING} > 0, {other}, {owner})"
            cell = f"if(flags & {_OUTGOING} > 0, {cell}, null)"
        ring = "greatest(epoch(answer_instant - start_instant), 0)" if "answer" in roles else "null"
        reasons = "\n".join(f"when {test} then {reason}" for test, reason in self._reasons())
        return f"""
            select
                line_offset, {caller} as caller, {callee} as callee, {outgoing} as logged_by_caller,
                start_instant as instant, start_local as started_at, {ring}::double as ring_s,
                case when seconds > 0 then seconds end as duration_s,
                {cell} as cell,
                flags & {_TEXT} > 0 as is_text, case {reasons} end as reason,
                start_ahead_s::integer as utc_offset_s
            from (select *, {self._words()} as flags, {self._seconds()}::double as seconds from ({cells}))"""

    def implied(self) -> dict[str, str]:
        """The columns that a copy of the rows can do without, and the SQL that brings each back."""
        layout = self.layout
        columns = {
            "logged_by_caller": ("direction" in layout.roles, "null::boolean"),
            "ring_s": ("answer" in layout.roles, "null::double"),
            "cell": ("cell" in layout.roles, "null::varchar"),
            "is_text": (layout.words, "false"),
            "started_at": (
                local_zone(layout, "start"),
                "make_timestamp(epoch_us(instant) + coalesce(utc_offset_s, 0) * 1000000::bigint)",
            ),
        }
        return {name: sql for name, (is_needed, sql) in columns.items() if not is_needed}

    def is_built_in(self, query: str) -> bool:
        """Whether the query runs without the general parsers."""
        return self._suffix not in query

    def _reasons(self) -> Iterator[tuple[str, str]]:
        """Tests and their reasons, as SQL. Each test costs time, so none is made that cannot hold."""
        layout = self.layout
        if layout.words:
            yield f"flags & {_UNANSWERED} > 0", "'unanswered'"
        yield "start_instant is null", self._without_time()
        if "answer" in layout.roles:
            yield "coalesce(year(answer_instant), 0) <= 1970", "'unanswered'"
        if layout.words:
            yield f"flags & {_NEITHER} > 0", "'neither a call nor a text'"
        if "direction" in layout.roles:
            yield f"flags & {_OUTGOING | _INCOMING} = 0", f"'{UNREADABLE} direction'"
        yield "seconds <= 0", f"case when flags & {_TEXT} = 0 then 'unanswered' end"
        yield f"seconds > {_LONGEST_CALL_S}", f"'{UNREADABLE} duration'"
        if layout.timezone:
            yield "start_ahead_s is null and start_local != start_wall", "'time skipped by a clock change'"

    def _without_time(self) -> str:
        """The reason for a row with no time, which may be a header."""
        layout, otherwise = self.layout, f"'{UNREADABLE} time'"
        if not layout.body.header or layout.grid.types:
            return otherwise
        names = {column: literal(layout.body.header[column].lower()) for column in layout.columns}
        start = layout.roles["start"][-1]
        is_same = " and ".join(f"contains(lower(c{column}), {name})" for column, name in names.items())
        return f"""case
            when lower(trim(c{start})) is distinct from {names[start]} then {otherwise}
            when not ({is_same}) then '{OTHER_HEADER}'
            else 'repeated header'
        end"""

    def _identifier(self, role: str) -> str:
        if role not in self.layout.roles:
            return "null::varchar"
        column = self.layout.roles[role][0]
        kind = self.layout.grid.type_of(column)
        if kind.startswith(("DOUBLE", "FLOAT", "DECIMAL")):
            # A float too coarse for its digits is spelled as a spreadsheet would, and is refused like one.
            exact = {"FLOAT": 2**24, "DOUBLE": 2**53}.get(kind, 10**38)
            return f"""case
                when abs(c{column}) > {exact} and isfinite(c{column}) then printf('%.5E', c{column}::double)
                else regexp_replace(c{column}::varchar, '\\.0+$', '') end"""
        return f"c{column}::varchar"

    def _cell(self) -> str:
        """Tidying costs more than all the rest of a row, so a cell that ends in a digit is spared it."""
        cell = self._identifier("cell")
        return f"""case
            when right({cell}, 1) between '0' and '9' and {cell} >= '0' and not suffix({cell}, '.0')
                then {cell}
            when lower(trim({cell})) not in ({_BLANKS})
                then regexp_replace(nfc_normalize(trim({cell})), '^(\\d+)\\.0$', '\\1')
        end"""

    def _words(self) -> str:
        def flags(column: int, words: list[str]) -> str:
            value = f"coalesce(c{column}::varchar, '')"
            known = " ".join(
                f"when {literal(word)} then {self._flags(column, word)}"
                for word in dict.fromkeys([*_COMMON_WORDS, *words])
            )
            return f"(case {value} {known} else flags_{self._suffix}({column}, {value}) end)"

        return " | ".join(flags(column, words) for column, words in self.layout.words.items()) or "0"

    def _seconds(self) -> str:
        """The duration: NULL if it is blank, and infinite if it cannot be read."""
        layout = self.layout
        if "end" in layout.roles:
            is_given = f"lower(trim({time_text(layout, 'end')})) not in ({_BLANKS})"
            return f"coalesce(epoch(end_instant - start_instant), if({is_given}, 'inf'::double, null))"
        if "end_clock" in layout.roles:
            text = time_text(layout, "end_clock")
            end = f"time_{self._suffix}('2000-01-01 ' || {text}).wall::time"
            elapsed = f"(epoch({end}) - epoch(start_wall::time) + 86400) % 86400"
            return f"case when contains({text}, ':') then coalesce({elapsed}, 'inf'::double) end"
        if "duration" not in layout.roles:
            return "null"
        seconds = self._duration(layout.roles["duration"][0])
        return seconds if layout.duration_unit == 1 else f"round({seconds}, 3)"

    def _duration(self, column: int) -> str:
        value, kind = f"c{column}", self.layout.grid.type_of(column)
        unit, mark = self.layout.duration_unit, self.layout.decimal_mark
        if kind in ("INTERVAL", "TIME", "TIME_NS"):
            return f"epoch({value})"
        if re.match(r"U?\w*INT|DOUBLE|FLOAT|DECIMAL", kind):
            return f"(nullif({value}::double, 'nan'::double) * {unit})"
        text = number = f"{value}::varchar"
        if mark != ".":
            pointed = f"replace({text}, ',', '.')" if mark else text
            number = f"case when not contains({text}, '.') then {pointed} end"
        quick = f"""case
            when not contains({text}, ':') then try_cast({number} as double) * {unit}
            when {text} like '%_:__:__' then epoch(try_cast({text} as time))
            when {text} like '_:__' or {text} like '__:__' then epoch(try_cast('0:' || {text} as time))
        end"""
        general = f"duration_{self._suffix}({text})"
        return f"case when {value} is not null then nullif(coalesce({quick}, {general}), 'nan'::double) end"
