"""Whether Calltide's tables in a file are as it left them, which is what lets `add` keep their rows."""

import hashlib

from calltide.database.objects import entries
from calltide.database.quoting import literal
from calltide.database.session import Connection
from calltide.database.store import Recipe

UNSEALED = ("internal.seals", "internal.work_done")


def digests(con: Connection, database: str, recipe: Recipe) -> dict[str, str]:
    own = [
        each for each in entries(con, database) if str(each) in recipe.objects and str(each) not in UNSEALED
    ]
    sums = [
        f"select {literal(str(each))}, sum(hash(*columns(*))) from {each.path(database)}"
        for each in own
        if each.kind == "table"
    ]
    rows = dict(con.execute(" union all ".join(sums)).fetchall())
    return {
        str(each): hashlib.sha256(
            f"{each.kind} {each.definition} {rows.get(str(each))}".encode()
        ).hexdigest()[:16]
        for each in own
    }


def seal(con: Connection, recipe: Recipe) -> None:
    found = digests(con, "results", recipe)
    con.execute("delete from internal.seals")
    con.execute("insert into internal.seals select unnest(?), unnest(?)", [list(found), list(found.values())])


def is_intact(con: Connection, database: str, recipe: Recipe) -> bool:
    if "internal.seals" not in map(str, entries(con, database)):
        return False
    sealed = con.execute(f"select object, digest from {database}.internal.seals").fetchall()
    return dict(sealed) == digests(con, database, recipe)
