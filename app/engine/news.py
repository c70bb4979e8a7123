"""What an `add` brought: rows, days and alerts that the file did not have."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from calltide.database.session import Connection, column, value
from calltide.database.store import count_rows
from calltide.engine.job import Job

MOST_LISTED = 5
NEW_DAYS = (
    "select day from main.days where n_calls > 0 except select day from previous.main.days where n_calls > 0"
)
NEW_ALERTS = """
    select number, kind, first_day, score, reason from main.alerts as raised {unless}
    order by score desc, number, kind
"""


@dataclass(frozen=True)
class News:
    rows: int
    days: list[date]
    skipped: list[str]  # Inputs that had been read before.
    alerts: list[dict[str, Any]]  # Gravest first.

    def lines(self) -> list[str]:
        counts = {"row": self.rows, "day": len(self.days), "alert": len(self.alerts)}
        listed = ", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
        alerts = [
            f"  {each['number']!r}, {each['kind']}: {each['reason']}" for each in self.alerts[:MOST_LISTED]
        ]
        return [f"New: {listed}.", *alerts]


def news_of(con: Connection, job: Job, skipped: list[str]) -> News:
    """Sets the database in use against `previous`."""
    in_use = value(con, "select current_database()")
    rows = count_rows(con, in_use) - count_rows(con, "previous")
    alerts = []
    if job.previous and "main.alerts" in job.recipe.objects:
        had_alerts = "main.alerts" in job.previous.recipe.objects
        unless = "anti join previous.main.alerts using (number, kind, first_day)" if had_alerts else ""
        found = con.execute(NEW_ALERTS.format(unless=unless))
        names = [each[0] for each in found.description]
        alerts = [dict(zip(names, row, strict=True)) for row in found.fetchall()]
    return News(rows, sorted(column(con, NEW_DAYS)), skipped, alerts)
