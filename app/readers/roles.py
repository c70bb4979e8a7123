"""Finds the column for each role."""

import re
from itertools import permutations
from typing import TypeAlias

from calltide.errors import CalltideError
from calltide.readers.header import Table
from calltide.readers.options import ReadOptions
from calltide.readers.owners import told_rule
from calltide.readers.samples import Samples
from calltide.readers.vocabulary import BILL_NAMES, COLUMN_NAMES, VAGUE_NAMES, plain, stem, unit_of

Roles: TypeAlias = dict[str, list[int]]  # A time may take two columns, and a kind or a status several.
FEW_WORDS = 20  # A column of directions, kinds or statuses holds no more.


def given_roles(table: Table, options: ReadOptions) -> Roles:
    names = {role: getattr(options, role, None) for role in COLUMN_NAMES}
    if told_rule(options.owner):
        del names["owner"]
    return {role: _given(table, role, name) for role, name in names.items() if name is not None}


def likely_times(table: Table, options: ReadOptions) -> list[str]:
    """The cells whose looks `find_roles` and the layout are going to ask for."""
    given = given_roles(table, options) if table.records else {}
    columns = [column for role in ("start", "end", "duration") for column in given.get(role, [])]
    if table.format.name:
        columns += _format_roles(table).get("start", [])
    else:
        columns += _named(table, COLUMN_NAMES["start"] + COLUMN_NAMES["end"], set(), is_choice=False)
        columns += [] if table.body.header else range(min(table.body.width, 3))
    return [text for column in columns for text in table.sample(column)]


def find_roles(table: Table, options: ReadOptions, samples: Samples) -> Roles:
    given = given_roles(table, options)
    taken = {column for columns in given.values() for column in columns}
    if table.format.name:
        usual = _format_roles(table)
    else:
        usual = _named_roles(table, taken, samples) if table.body.header else _placed_roles(table, samples)
    roles = {
        role: columns for role, columns in usual.items() if columns and taken.isdisjoint(columns)
    } | given
    if "duration" in given and samples.usual_shape(table.sample(given["duration"][0])) == "moment":
        roles["end"] = roles.pop("duration")
    elif "end" in given and "duration" not in given:
        roles.pop("duration", None)
    if "duration" in roles:
        roles.pop("end", None)
    if _is_one_phones_bill(table, roles, options):
        roles["other"] = roles.pop("callee")
    else:
        _settle_parties(table, roles, given, bool(told_rule(options.owner)))
    if "start" not in roles:
        raise _missing(table, "start time", "--start")
    return roles


def _is_one_phones_bill(table: Table, roles: Roles, options: ReadOptions) -> bool:
    """Whether all rows are calls that the file's owner made. Any unknown column could name other callers."""
    if "callee" not in roles or roles.keys() & {"caller", "owner", "direction"}:
        return False
    known = {column for role, columns in roles.items() if role != "other" for column in columns}
    rest = {stem(table.label(column)) for column in range(table.body.width) if column not in known}
    return bool(told_rule(options.owner) or (rest and rest <= {*BILL_NAMES}))


def _settle_parties(table: Table, roles: Roles, given: Roles, is_path_told: bool) -> None:
    """Leaves a caller and a callee, or else the other party and a direction."""
    if not table.body.header and not given.keys() & {"owner", "other"}:
        free = [
            [c] for c in range(min(table.body.width, 4)) if not any(c in taken for taken in roles.values())
        ]
        roles |= dict(zip([role for role in ("caller", "callee") if role not in roles], free, strict=False))
    is_owner = "caller" in roles and stem(table.label(roles["caller"][0])) in COLUMN_NAMES["owner"]
    is_told = given.keys() & {"direction", "owner", "other"} or (
        "caller" not in roles and (is_path_told or "callee" in given)
    )
    lacks_a_party = not {"caller", "callee"} <= roles.keys() and roles.keys() & {"owner", "other"}
    if "direction" in roles and (is_told or is_owner or lacks_a_party):
        if (
            "callee" in roles
            and "callee" not in given
            and "other" in roles
            and not {"owner", "caller"} & {*roles}
        ):
            is_target = stem(table.label(roles["callee"][0])) == "target"  # Of an operator's extract.
            roles |= {"owner": roles["callee"]} if is_target else {}
        for role, stand_in in (("owner", "caller"), ("other", "callee")):
            if stand_in in roles and (role not in roles or stand_in in given):
                roles[role] = roles[stand_in]
            roles.pop(stand_in, None)
        if "other" not in roles:
            raise _missing(table, "other party", "--other")
        return
    if "owner" in roles and "callee" in roles:
        roles.setdefault("caller", roles["owner"])
    if absent := [role for role in ("caller", "callee") if role not in roles]:
        flags = " and ".join(f"--{role}" for role in absent)
        hint = ". Or, if a column says in or out, give --direction with --owner and --other"
        if "caller" in absent:
            also = " and --callee" * ("callee" in absent)
            hint += f". If one phone made all the calls, give --owner path:1{also}"
        raise _missing(table, " or the ".join(absent), flags + hint)
    roles.pop("owner", None)
    roles.pop("other", None)


def settle_direction(table: Table, roles: Roles, is_phone_log: bool) -> None:
    """Beside a caller and a callee, a direction makes a phone log, or else can only tell of missed calls."""
    if is_phone_log:
        roles["owner"], roles["other"] = roles.pop("caller"), roles.pop("callee")
    elif not any(map(str.isdigit, table.values((direction := roles.pop("direction"))[0]))):
        roles["status"] = roles.get("status", []) + direction


def _format_roles(table: Table) -> Roles:
    positions = {plain(name): column for column, name in enumerate(table.body.header)}
    wanted = {role: [n] if isinstance(n, str) else n for role, n in table.format.columns.items()}
    return {
        role: [positions[n] for n in map(plain, names) if n in positions] for role, names in wanted.items()
    }


def _placed_roles(table: Table, samples: Samples) -> Roles:
    """The time is third of three, unless it is plainly first: in order, and before two alike columns."""
    if table.body.width < 3:
        return {}
    is_dated = [_is_dated(table, column, samples) for column in range(3)]
    first, second, third = ([row[c].zfill(20) for row in table.records] for c in range(3))
    is_first = first == sorted(first) and third != sorted(third) or is_dated[0]
    is_first &= len({*second} & {*third}) > len({*first} & {*second})
    if not is_dated[2] and (is_first or samples.usual_shape(table.sample(0)) == "moment"):
        return {"start": [0]}
    return {"start": [2]} if table.body.width == 3 and (is_dated[2] or not any(is_dated)) else {}


def _duration_columns(table: Table, candidates: list[int]) -> list[int]:
    """Minutes and seconds are the parts of one duration, unless they give it twice."""
    for whole, rest in permutations(candidates, 2):
        if unit_of(table.label(whole)) == 60 and re.search("(?i)sec|\\bs\\b", table.label(rest)):
            parts = [
                (int(r[whole]), int(r[rest]))
                for r in table.records
                if r[whole].isdecimal() and r[rest].isdecimal()
            ]
            is_split = all(s < 60 for _, s in parts) and any(m != (s > 0) for m, s in parts)
            if is_split and len(parts) * 2 > len(table.values(whole)):
                return [whole, rest]
    return candidates[:1]


def _named_roles(table: Table, taken: set[int], samples: Samples) -> Roles:
    found = {role: _named(table, names, taken) for role, names in COLUMN_NAMES.items()}
    roles = {role: columns[:1] for role, columns in found.items()}
    roles |= {"status": found["status"], "duration": _duration_columns(table, found["duration"])}
    roles |= {role: _time_columns(table, found[role], samples) for role in ("start", "end")}
    start, end = (
        samples.usual_shape(table.sample(*roles[r][-1:])) if roles[r] else "" for r in ("start", "end")
    )
    if end not in ("moment", "clock") and not end == start == "number":
        roles["end"] = []
    elif roles["duration"] and not table.values(roles["duration"][0]):
        roles["duration"] = []
    for column in _named(table, VAGUE_NAMES, taken):
        meanings = samples.meanings(table.label(column), table.values(column))
        if len(meanings) > FEW_WORDS and not any(said.tells_kind for said in meanings):
            continue
        is_coded = any(value.isdigit() for value in table.values(column))
        is_android = {"number", "address"} & {*map(plain, table.body.header)}
        if any(said.is_outgoing is not None for said in meanings) and (is_android or not is_coded):
            roles["direction"] = roles["direction"] or [column]
        if not is_coded:
            roles["kind"].append(column)
    return roles


def _named(table: Table, names: list[str], taken: set[int], is_choice: bool = True) -> list[int]:
    """The columns that have one of the names, likeliest first. Those with no values come last."""
    ranks = {}
    for column, name in enumerate(table.body.header):
        key = plain(name) if plain(name) in names else stem(name)
        if key in names and column not in taken:
            ranks[column] = (not table.values(column), names.index(key), unit_of(name))
    columns = sorted(ranks, key=ranks.__getitem__)
    is_tied = is_choice and len(columns) > 1 and len({plain(table.label(c)) for c in columns[:2]}) == 1
    if is_tied and table.values(columns[0]) != table.values(columns[1]):
        raise CalltideError(
            f"columns {columns[0] + 1} and {columns[1] + 1} are both named {table.label(columns[0])!r}. "
            "Choose one by its position, with a column option such as --caller 2."
        )
    return columns


def _is_dated(table: Table, column: int, samples: Samples) -> bool:
    values = table.sample(column)
    shape = samples.usual_shape(values)
    return shape == "moment" or (
        shape == "number" and bool(re.fullmatch(r"1\d{9}(\d{3})*(\.\d*)?", values[0]))
    )


def _time_columns(table: Table, candidates: list[int], samples: Samples) -> list[int]:
    """A column of whole times; or else a date and a time of day; or else the likeliest."""
    dates: list[int] = []
    whole, clocks = dates[:], dates[:]
    for column in candidates:
        shape, is_dated = samples.usual_shape(table.sample(column)), _is_dated(table, column, samples)
        is_midnight = shape == "moment" and all(v.endswith(" 00:00:00") for v in table.values(column))
        is_day_number = shape == "number" and stem(table.label(column)) == "date" and not is_dated
        if shape == "date" or is_midnight or is_day_number:
            dates.append(column)
        elif shape:
            (whole if is_dated else clocks).append(column)
    return [dates[0], clocks[0]] if dates and clocks and not whole else (whole or clocks or candidates)[:1]


def _given(table: Table, role: str, name: str | int) -> list[int]:
    text, header = str(name).strip(), table.body.header
    if isinstance(name, str) and text in header:
        return [header.index(text)]
    if text.isdecimal() and 1 <= int(text) <= table.body.width:
        return [int(text) - 1]
    if matches := [column for column, label in enumerate(header) if plain(label) == plain(text) != ""]:
        return matches[:1]
    if role in ("start", "end", "duration") and text.count("+") == 1:
        return [column for part in text.split("+") for column in _given(table, role, part)]
    raise CalltideError(f"it has no column {text!r} for --{role}. {_listing(table)}")


def _missing(table: Table, what: str, flags: str) -> CalltideError:
    return CalltideError(f"no column is known to hold the {what}. Name it with {flags}. {_listing(table)}")


def _listing(table: Table) -> str:
    if not table.body.header:
        return f"It has no header, so columns go by position, from 1 to {table.body.width}."
    return "Its columns are: " + ", ".join(repr(name[:40]) for name in table.body.header[:40]) + "."
