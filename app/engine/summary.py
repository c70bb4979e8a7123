"""What a build read, excluded and found."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from textwrap import TextWrapper

from calltide.database.quoting import identifier
from calltide.database.session import Connection, column, value
from calltide.engine.job import Job
from calltide.engine.news import News, news_of
from calltide.readers.sources import listing

WIDTH = 110
NOTICES = "select finding from main.findings where subject in ('reading', 'coverage', 'file')"
HEADLINES = """
    select topic, finding from main.headlines
    where subject || '_findings' not in (select table_name from main.out_of_date) order by position
"""


@dataclass(frozen=True)
class Summary:
    """Returned by `build` and `add`. Printed, it is the command's closing summary."""

    path: Path
    rows: int
    calls: int
    subscribers: int  # Every number in a call, outsiders too.
    excluded: dict[str, int]
    opening: str
    notices: list[str]  # About this run and its input: what was read, and what needs attention.
    headlines: dict[str, str]  # The main answers, by topic.
    findings: list[str]  # Every finding.
    new: News | None  # After an `add`.

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        wrap = TextWrapper(WIDTH, "- ", "  ", break_long_words=False, break_on_hyphens=False).fill
        lines = [self.opening, *(f"{count:>13,}  {reason}" for reason, count in self.excluded.items())]
        lines += map(wrap, self.notices)
        if self.new:
            lines += self.new.lines()
        if self.headlines:
            lines += ["", *(wrap(f"{topic}: {answer}") for topic, answer in self.headlines.items()), ""]
        return "\n".join([*lines, f"The results are in {self.path}"])

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=str, indent=2)


def summarise(con: Connection, job: Job, skipped: list[str]) -> Summary:
    """The summary of the database in use. Tables that were asked for by name are counted."""
    (counts,) = con.execute(
        "select n_rows, n_calls, n_numbers, excluded, opening from internal.closing_counts"
    ).fetchall()
    rows, calls, numbers, excluded, opening = counts
    notices = job.request.notices + column(con, NOTICES)
    if skipped:
        notices.insert(
            0, f"Skipped, with the name and contents of an input already read: {listing(skipped)}."
        )
    for each in job.steps:
        if each.name in (job.request.only or []) and each.place == "main" and each.kind in ("table", "view"):
            n_rows = value(con, f"select count(*) from main.{identifier(each.name)}")
            notices.append(f"{each.name} has {n_rows:,} row{'s' * (n_rows != 1)}.")
    headlines = dict(con.execute(HEADLINES).fetchall())
    findings = column(con, "select finding from main.findings")
    new = news_of(con, job, skipped) if job.request.is_add else None
    return Summary(
        job.request.target, rows, calls, numbers, excluded or {}, opening, notices, headlines, findings, new
    )
