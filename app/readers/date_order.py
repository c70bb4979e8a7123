"""Whether 01/02/2024 is in January or in February."""

from datetime import datetime
from pathlib import Path

import duckdb

from calltide.readers import grids, scanning, times
from calltide.readers.columns import Table
from calltide.readers.times import DAY_FIRST, MONTH_FIRST

_NUMERIC_DATE = r"\d+[-/.] ?\d+[-/.] ?\d+"
_SHORTEST_RUN = 5


def open_dates(
    con: duckdb.DuckDBPyConnection, grid: grids.Grid, table: Table, column: int, scratch: Path
) -> set[str]:
    """A column's dates that end in the year. All of it is read, unless the sample proves their order."""

    def in_column(query: str) -> tuple[int, set[str]]:
        extracted = f"regexp_extract(c{column}::varchar, '{_NUMERIC_DATE}')"
        counts = dict(con.execute(f"select {extracted}, count(*) from ({query}) group by all").fetchall())
        return sum(counts.values()), {date for date in counts if date and times.open_date(date)}

    dates = {date for value in times.spread(table.values(column)) if (date := times.open_date(value))}
    allowed = times.orders_allowed(dates)
    if dates and (allowed is None or len(allowed) == 2):
        return scanning.scan(con, grid, table.body, [column], scratch, in_column)
    return dates


def settle(columns: list[set[str]], earlier: set[str]) -> list[tuple[str, str] | None]:
    """For each column of dates, its order and what settles that; None if nothing does.

    The best evidence is a day above 12 in the column itself, and then one in the other files. Failing both,
    a log that covers a run of days is far likelier than one that covers the same day of each month.
    """
    allowed = [times.orders_allowed(dates) for dates in columns]
    proven = {orders[0] for orders in allowed if orders and len(orders) == 1} | earlier
    shared = None
    if len(proven) == 1:
        shared = (min(proven), "the other files")
    elif not proven:
        everywhere = set().union(*columns)
        runs = [order for order in (DAY_FIRST, MONTH_FIRST) if _is_run(everywhere, order)]
        shared = (runs[0], "the dates making a run of days") if len(runs) == 1 else None
    settled: list[tuple[str, str] | None] = []
    for dates, orders in zip(columns, allowed, strict=True):
        if orders and len(orders) == 1:
            settled.append((orders[0], "a day above 12"))
        else:
            settled.append(shared if dates and orders != [] else None)
    return settled


def _is_run(dates: set[str], order: str) -> bool:
    days: set[datetime] = {parsed[0] for date in dates if (parsed := times.parse_time(date, order))}
    return len(days) >= _SHORTEST_RUN and (max(days) - min(days)).days < 2 * len(days)
