"""What a page is made of. All text is escaped here, so none is ever read as Markdown or HTML."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple

import duckdb

from calltide.engine.sql_files import FILES
from calltide.engine.steps import step
from calltide.report.results import NotBuiltError, Results, Rows
from calltide.report.wording import date

STYLE = files("calltide.report").joinpath("report.css").read_text(encoding="utf-8")
FIGURES = "Figure numbers are those of the burst paper, by Jiang, Xie, Li, Zhou and Sornette."
LISTED_ROWS = 500  # Of a list that grows with the log. Its download has every row.


class Text(NamedTuple):
    html: str


@dataclass(frozen=True)
class Chart:
    """A Plotly figure and the rows that it draws."""

    title: str
    caption: str
    rows: Rows
    figure: dict[str, Any]

    @property
    def is_empty(self) -> bool:
        return not len(self.rows) or not any(trace["x"] for trace in self.figure["data"])


class Charts(NamedTuple):
    side_by_side: list[Chart]


class Table(NamedTuple):
    title: str
    caption: str
    rows: Rows


class Fragment(NamedTuple):
    """A section with controls, which is redrawn alone when they change."""

    section: "Section"


class NotBuilt(NamedTuple):
    """Stands for the sections that need these tables."""

    names: list[str]

    def explain(self, results: Results, file_name: str) -> Text:
        only = results.recipe.only
        public = [name for name in self.names if name in FILES and step(name).place == "main"]
        cause = (
            f"This file was built with --only {','.join(only)}, which leaves out"
            if only
            else "This file comes from another release or was edited, and lacks"
        )
        return Text(
            f'<div class="notice"><p>{escape(cause)} {escape(", ".join(public) or "what this part needs")}.'
            " To compute everything from the rows stored in it, run</p>"
            f"<pre>calltide build {escape(shlex.quote(file_name))}</pre></div>"
        )


Block = Text | Charts | Table | Fragment | NotBuilt
Blocks = Iterator[Block]
Section = Callable[[Results], Blocks]


class Page(NamedTuple):
    title: str
    slug: str
    icon: str
    sections: list[Section]


def out_of_date(results: Results) -> Text:
    """Says so if the page that was just made rests on tables that `add --only` left as they were."""
    behind = results.one(
        "select min(last_day) as day from internal.tables_behind where name in $names",
        names=["", *results.tables_read],
    )
    if not behind["day"]:
        return Text("")
    return notice(
        f"This page reaches only {date(behind['day'])}, after an add --only. A plain add updates it."
    )


def about_texts(block: Block) -> Block:
    """Titles and captions are written for calls."""

    def swap(words: str) -> str:
        return re.sub(r"\bcalls\b", "texts", re.sub(r"\bCalls\b", "Texts", words))

    match block:
        case Charts(charts):
            return Charts(
                [replace(each, title=swap(each.title), caption=swap(each.caption)) for each in charts]
            )
        case Table(title, caption, rows):
            return Table(swap(title), swap(caption), rows)
    return block


def blocks_of(sections: Iterable[Section], results: Results) -> Blocks:
    """Run each section in turn. What they lack is told once, at the end."""
    missing = set()
    for section in sections:
        try:
            for block in section(results):
                if isinstance(block, NotBuilt):
                    missing.update(block.names)
                else:
                    yield block if results.noun != "text" else about_texts(block)
        except NotBuiltError as error:
            missing.add(error.args[0])
        except duckdb.Error as error:
            yield failure(
                f"This part cannot be read from the file. `calltide build` on it may mend that.\n{error}"
            )
    if missing:
        yield NotBuilt(sorted(missing))


def pictures(
    *makers: Callable[[Results], Chart], title: str = "", about: str = "", per_row: int = 3
) -> Section:
    """A section of charts. Those with nothing to show are left out, and with them all the heading too."""

    def section(results: Results) -> Blocks:
        charts = []
        for make in makers:
            try:
                charts.append(make(results))
            except NotBuiltError as error:
                yield NotBuilt([error.args[0]])
        charts = [chart for chart in charts if not chart.is_empty]
        if charts and title:
            yield heading(title, about)
        for first in range(0, len(charts), per_row):
            yield Charts(charts[first : first + per_row])

    return section


def apart(section: Section) -> Section:
    """The same section as a fragment."""
    return lambda results: iter([Fragment(section)])


def listing(title: str, caption: str, sql: str, **values: object) -> Section:
    """A section that is one table."""

    def section(results: Results) -> Blocks:
        if len(rows := results.rows(sql, LISTED_ROWS, **values)):
            yield Table(title, caption, rows)

    return section


def tables(*listings: Section) -> Section:
    """Tables under one heading, which is left out if they are all empty."""

    def section(results: Results) -> Blocks:
        found = list(blocks_of(listings, results))
        if any(isinstance(block, Table) for block in found):
            yield heading("Tables")
        yield from found

    return section


def summary(title: str, subject: str) -> Section:
    """A subject's findings under a heading."""
    return lambda results: iter([heading(title), bullets(findings(results, subject))])


def lead(first: str, *others: str) -> Text:
    """The sentence that opens a page, and the lesser findings under it."""
    return Text(f'<p class="lead">{escape(first)}</p>{bullets(others).html}')


def bullets(sentences: Iterable[str]) -> Text:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return Text(items and f'<ul class="findings">{items}</ul>')


def heading(title: str, about: str = "") -> Text:
    return Text(f'<h2 class="section">{escape(title)}</h2><p class="about">{escape(about)}</p>')


def label(title: str, caption: str) -> Text:
    """What stands above a chart or a table."""
    return Text(f'<h3 class="label">{escape(title)}</h3><p class="caption">{escape(caption)}</p>')


def notice(text: str) -> Text:
    return Text(f'<div class="notice"><p>{escape(text)}</p></div>')


def failure(message: str) -> Text:
    return Text(f'<div class="notice error" role="alert"><pre>{escape(message)}</pre></div>')


def tiles(values: dict[str, str], kind: str = "figures") -> Text:
    """A box for each label, holding `figures` or `sentences`."""
    cells = "".join(f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in values.items())
    return Text(f'<dl class="tiles {kind}">{cells}</dl>')


def findings(results: Results, subject: str, *keys: str) -> list[str]:
    """A subject's findings: those with the given keys in that order, or else all."""
    if f"main.{subject}_findings" not in results.recipe.objects:  # A table of that name may be the user's.
        raise NotBuiltError(f"{subject}_findings")
    stored = results.rows(f"from {subject}_findings order by position").table.to_pylist()
    chosen = [row for key in keys for row in stored if row["key"] == key]
    return [row["finding"] for row in (chosen if keys else stored)]
