"""The SQL that turns a column of times into instants and local times."""

import re

from calltide.database.quoting import literal
from calltide.readers import times
from calltide.readers.grids import ZONED
from calltide.readers.layout import Layout

_OFFSET = r"(.*)([-+]\d\d:?\d\d|[-+]\d\d$|Z$)"


def time_text(layout: Layout, role: str) -> str:
    *date, last = (f"c{column}::varchar" for column in layout.roles[role])
    if not date:
        return last
    clock = f"nullif(trim({last}), '')"
    if digits := layout.clock_digits:
        clock = f"case when length({clock}) <= {digits} then lpad({clock}, {digits}, '0') end"
    return f"(replace(trim({date[0]}), ' 00:00:00', '') || ' ' || {clock})"


def local_zone(layout: Layout, role: str) -> str | None:
    """The user's zone, or else the one that a typed column carries."""
    own = layout.grid.zones[layout.roles[role][0]] if layout.grid.zones else None
    return layout.timezone or (own if own and "/" in own and not own.startswith("Etc/U") else None)


def with_time(layout: Layout, role: str, cells: str, general_parser: str) -> str:
    """Adds the role's `_wall` time as written, `_ahead_s` of UTC if stated, `_instant` and `_local` time."""
    quick, ahead, is_text = _quick(layout, role)
    text = time_text(layout, role)
    general = "null::struct(wall timestamp, ahead_s bigint)"
    if is_text:
        general = f"case when quick is null and {text} is not null then {general_parser}({text}) end"
    wall, ahead_s, instant = f"{role}_wall", f"{role}_ahead_s", f"{role}_instant"
    unstated = "0" if layout.is_utc else "null"
    unzoned = local = wall
    zone = local_zone(layout, role)
    if zone and layout.spellings[role].count != "seconds":
        unzoned = f"make_timestamp(epoch_us(timezone({literal(zone)}, {wall})))"
        local = f"timezone({literal(zone)}, make_timestamptz(epoch_us({instant})))"
    layers = [
        f"*, {quick} as tried",
        f"* exclude (tried), {_if_plausible('tried')} as quick",
        f"*, {general} as general",
        f"""* exclude (quick, general), coalesce(quick, {_if_plausible("general.wall")}) as {wall},
            coalesce(if(quick is null, general.ahead_s, {ahead}), {unstated}) as {ahead_s}""",
        f"*, coalesce(make_timestamp(epoch_us({wall}) - {ahead_s} * 1000000), {unzoned}) as {instant}",
        f"*, {local} as {role}_local",
    ]
    for columns in layers:
        cells = f"select {columns} from ({cells})"
    return cells


def _if_plausible(time: str) -> str:
    """DuckDB also reads `infinity`, and 06 as the year 6."""
    return f"case when {time} between timestamp '1900-01-01' and timestamp '2200-01-01' then {time} end"


def _quick(layout: Layout, role: str) -> tuple[str, str, bool]:
    """Built-in SQL for the wall-clock time and its seconds ahead of UTC; and whether the column is text."""
    spelling, columns = layout.spellings[role], layout.roles[role]
    value = f"c{columns[0]}"
    kind = layout.grid.type_of(columns[0]) if len(columns) == 1 else "VARCHAR"
    if kind == ZONED:
        zone = layout.grid.zones[columns[0]] or ""
        ahead = _ahead_of_utc(literal(zone)) if zone.startswith(("+", "-")) else "0"
        return f"try(make_timestamp(epoch_us({value}::timestamptz) + {ahead} * 1000000))", ahead, False
    if kind.startswith("TIMESTAMP"):
        return f"try_cast({value} as timestamp)", "null", False
    if spelling.count:
        number = f"try_cast({value} as double)"
        if kind == "VARCHAR":
            number = f"coalesce({number}, try_cast(replace({time_text(layout, role)}, ',', '.') as double))"
        return (
            _counted(number, spelling.count),
            "null" if spelling.count == "excel" else "0",
            kind == "VARCHAR",
        )
    return *_patterned(time_text(layout, role), spelling), True


def _counted(number: str, name: str) -> str:
    count = times.COUNTS[name]
    # A spreadsheet's day numbers are often cut to five decimals, which is about a second.
    elapsed = f"round({number} * 86400) * 1e6" if name == "excel" else f"{number} * {count.microseconds}"
    origin = f"epoch_us(timestamp '{count.origin}')"
    return f"case when abs({elapsed}) < 1e17 then make_timestamp(({elapsed})::bigint + {origin}) end"


def _patterned(text: str, spelling: times.Spelling) -> tuple[str, str]:
    pattern, width = spelling.pattern, spelling.offset_width
    if not pattern:
        return "null::timestamp", "null"
    if "%z" in pattern:
        offset, bare = (
            f"regexp_extract({text}, '{_OFFSET}', 2)",
            f"regexp_replace({text}, '{_OFFSET}', '\\1')",
        )
        pattern = re.sub(" +", " ", pattern.replace("%z", ""))
    elif width:
        offset, bare = f"right({text}, {width})", f"left({text}, -{width})"
    else:
        return f"try_strptime({text}, {literal(pattern)})::timestamp", "null"
    ahead = _ahead_of_utc(offset)
    return (
        f"case when {ahead} is not null then try_strptime({bare}, {literal(pattern)})::timestamp end",
        ahead,
    )


def _ahead_of_utc(offset: str) -> str:
    parsed = f"(epoch_ms(timestamp '1900-01-01') - epoch_ms(try_strptime({offset}, '%z'))) // 1000"
    return f"(case when {offset} in ('Z', 'UTC', 'GMT') then 0 else {parsed} end)"
