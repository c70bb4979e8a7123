"""What a build read, excluded and found."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

from calltide.database.quoting import identifier
from calltide.database.session import Connection, column, value
from calltide.database.store import public_tables
from calltide.engine.steps import FILES

SUBJECTS = ("reading", "burst", "threshold", "model", "propagation", "churn")
FINDINGS = [f"{subject}_findings" for subject in SUBJECTS]


@dataclass(frozen=True)
class Summary:
    """Returned by `build` and `add`. Printed, it is the command's closing summary."""

    path: Path
    rows: int
    calls: int
    subscribers: int
    excluded: dict[str, int]
    findings: list[str]

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        lines = [
            f"Read {self.rows:,} rows: kept {self.calls:,} calls among {self.subscribers:,} subscribers,"
            f" excluded {sum(self.excluded.values()):,}."
        ]
        lines += [f"{count:>13,}  {reason}" for reason, count in self.excluded.items()]
        lines += [
            textwrap.fill(finding, 110, initial_indent="- ", subsequent_indent="  ")
            for finding in self.findings
        ]
        return "\n".join([*lines, f"The results are in {self.path}"])


def exclusion_counts(con: Connection) -> dict[str, int]:
    return dict(
        con.execute("select reason, count(*) from excluded_rows group by 1 order by 2 desc, 1").fetchall()
    )


def summarise(con: Connection, path: Path, asked_for: list[str]) -> Summary:
    """The summary of the database in use. Tables that were asked for by name are counted."""

    def count(table: str) -> int:
        return value(con, f"select count(*) from {identifier(table)}")

    tables = [name for name in public_tables(con) if name in FILES]
    subjects = [name for name in FINDINGS if name in tables]
    findings = [
        text for name in subjects for text in column(con, f"select finding from {name} order by position")
    ]
    hour = value(con, "select day_start_hour from settings")
    if not subjects and not value(con, "select bool_and(has_local_time) from sources"):
        findings.append(
            f"The log has no local time, so days start at {hour:02}:00 on its own clock: the quietest hour,"
            " unless you set day_start_hour. Give --timezone for local days."
        )
    findings += [f"{name} has {count(name):,} rows." for name in asked_for if name in tables]
    return Summary(
        path,
        rows=value(con, "select sum(n_rows) from sources"),
        calls=count("calls"),
        subscribers=count("subscribers"),
        excluded=exclusion_counts(con),
        findings=findings,
    )
