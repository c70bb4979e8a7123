"""The summaries that are safe to share: they name nobody, and no row or remainder stands on a few people."""

import re
from collections import defaultdict
from datetime import date
from typing import Any

import duckdb
import pyarrow

from calltide.database import store
from calltide.database.session import Connection

LARGEST_HIDDEN_GROUP = 15


def summaries(con: Connection) -> dict[str, duckdb.DuckDBPyRelation]:
    """Calltide's tables that count the people behind each row and name nobody, without their small groups."""
    own = store.recipe_of(con, "results").objects
    shown = {}
    for name in (name for name in store.public_tables(con) if f"main.{name}" in own):
        columns = con.table(name).columns
        if "n_people" in columns and not any(re.search("(_id|^number)$", each) for each in columns):
            table = con.table(name).to_arrow_table()
            hidden = rows_to_hide(table.to_pylist())
            shown[name] = con.from_arrow(
                table.filter(pyarrow.array([row not in hidden for row in range(len(table))], "bool"))
            )
    return shown


def rows_to_hide(rows: list[dict[str, Any]]) -> set[int]:
    """The small rows, and beside them the smallest other row of each set that may have a known total.

    A total less the rows shown then stands on more people than the limit. The sets are the rows that share
    their first columns, the days that share a weekday, and the whole table.
    """
    people = [row["n_people"] or 0 for row in rows]
    sets = defaultdict(list)
    for position, row in enumerate(rows):
        cells = [*row.values()]
        for width in range(len(cells)):
            sets[width, repr(cells[:width])].append(position)
        if isinstance(cells[0], date):
            sets[1, str(cells[0].weekday())].append(position)
    hidden = {position for position, n in enumerate(people) if n <= LARGEST_HIDDEN_GROUP}
    for key in sorted(
        sets, reverse=True
    ):  # The narrowest first, since a row hidden for one serves the wider too.
        large = [each for each in sets[key] if people[each] > LARGEST_HIDDEN_GROUP]
        if 0 < len(large) < len(sets[key]) and hidden.isdisjoint(large):
            fewest = min(people[each] for each in large)  # Several rows may stand on the same people.
            hidden.update(each for each in large if people[each] == fewest)
    return hidden
