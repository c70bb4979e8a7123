"""What a build read, excluded and found."""

import json
import textwrap
from dataclasses import asdict, dataclass
from pathlib import Path

from calltide.database.quoting import identifier
from calltide.database.session import Connection, column, value
from calltide.engine.job import Job

WIDTH = 110


@dataclass(frozen=True)
class Summary:
    """Returned by `build` and `add`. Printed, it is the command's closing summary."""

    path: Path
    rows: int
    calls: int
    subscribers: int  # Every number in a call, outsiders too.
    excluded: dict[str, int]
    opening: str
    notices: list[str]  # About this run, such as files that were passed over. The results file has none.
    findings: list[str]

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        lines = [self.opening, *(f"{count:>13,}  {reason}" for reason, count in self.excluded.items())]
        lines += [
            textwrap.fill(
                sentence,
                WIDTH,
                initial_indent="- ",
                subsequent_indent="  ",
                break_long_words=False,
                break_on_hyphens=False,
            )
            for sentence in self.notices + self.findings
        ]
        return "\n".join([*lines, f"The results are in {self.path}"])

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=str, indent=2)


def summarise(con: Connection, job: Job) -> Summary:
    """The summary of the database in use. Tables that were asked for by name are counted."""
    ((rows, calls, numbers, excluded, opening),) = con.execute(
        "select n_rows, n_calls, n_numbers, excluded, opening from internal.closing_counts"
    ).fetchall()
    findings = column(con, "select finding from main.findings")
    for each in job.steps:
        if each.name in (job.request.only or []) and each.place == "main" and each.kind in ("table", "view"):
            n_rows = value(con, f"select count(*) from {identifier(each.name)}")
            findings.append(f"{each.name} has {n_rows:,} row{'s' * (n_rows != 1)}.")
    return Summary(
        job.request.target, rows, calls, numbers, excluded or {}, opening, job.request.notices, findings
    )
