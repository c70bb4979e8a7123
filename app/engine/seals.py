"""Whether Calltide's tables in a file are as it left them, which is what lets `add` keep their rows."""

import hashlib

import duckdb

from calltide.database.objects import TABLES, entries
from calltide.database.quoting import literal
from calltide.database.session import Connection, column
from calltide.engine.sql_files import Step


def digests(con: Connection, database: str, steps: list[Step]) -> dict[str, str]:
    """Of the steps' tables, and of any table that stands in the place of one of their views."""
    names = {f"{each.place}.{each.name}" for each in steps} - {"internal.seals"}
    tables = [each for each in entries(con, database, TABLES) if str(each) in names]
    sums = [
        f"select {literal(str(each))}, sum(hash(*columns(*))) from {each.path(database)}" for each in tables
    ]
    rows = dict(con.execute(" union all ".join(sums)).fetchall())
    return {
        str(each): hashlib.sha256(f"{each.definition} {rows[str(each)]}".encode()).hexdigest()[:16]
        for each in tables
    }


def seal(con: Connection, steps: list[Step]) -> None:
    found = digests(con, "results", steps)
    con.execute("delete from internal.seals")
    con.execute("insert into internal.seals select unnest(?), unnest(?)", [list(found), list(found.values())])


def is_intact(con: Connection, database: str, steps: list[Step]) -> bool:
    """Tables that are behind will be computed afresh, so they do not count."""
    try:
        sealed = dict(con.execute(f"select object, digest from {database}.internal.seals").fetchall())
        behind = set(column(con, f"select name from {database}.internal.tables_behind"))
    except (duckdb.CatalogException, duckdb.BinderException):
        return False
    kept = [each for each in steps if each.name not in behind]
    found = digests(con, database, kept)
    return all(found.get(name) == sealed.get(name) for name in (f"{each.place}.{each.name}" for each in kept))
