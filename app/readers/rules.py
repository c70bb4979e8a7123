"""Loads the files in sql/reading, which say what cells mean.

Each file selects from `previous`. `$name` stands for a value, and `this_` for the name of a role, such as
`start_`. Columns whose names start with an underscore last only until the end of one `apply`.
"""

import re
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any, TypeAlias

from calltide.database.quoting import literal
from calltide.database.session import Connection
from calltide.readers.vocabulary import SPELLINGS

Record: TypeAlias = SimpleNamespace  # A row of one of those files, which explains its columns.


@cache
def _rule(name: str) -> str:
    return re.sub(r"-- .*", "", (files("calltide.sql") / "reading" / f"{name}.sql").read_text("utf-8"))


def apply(rows: str, *names: str, role: str = "", **values: Any) -> str:
    """A query that takes `rows` through the named files. A value that is not given is in the vocabulary."""

    def filled(match: re.Match[str]) -> str:
        value = values[match[1]] if match[1] in values else SPELLINGS[match[1]]
        return f"({', '.join(map(literal, value)) if isinstance(value, tuple) else literal(value)})"

    for name in names:
        rule = re.sub(r"\$([a-z_]+)", filled, _rule(name).replace("this_", f"{role}_"))
        rows = f"with previous as not materialized ({rows}) from ({rule})"
    return f"select columns('^[^_]') from ({rows})"


def records(con: Connection, query: str) -> list[Record]:
    names = [name for name, *_ in con.execute(query).description]
    return [Record(**dict(zip(names, row, strict=True))) for row in con.fetchall()]
