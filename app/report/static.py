"""Writes the summary pages as one HTML file that needs nothing else and names nobody."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from calltide.database.private_files import drafts_in, publish
from calltide.database.store import require_call_files
from calltide.errors import CalltideError
from calltide.report.blocks import (
    FIGURES,
    STYLE,
    Block,
    Chart,
    Charts,
    NotBuilt,
    Page,
    Table,
    Text,
    blocks_of,
    label,
    out_of_date,
)
from calltide.report.charts import CONFIG
from calltide.report.glossary import explained
from calltide.report.pages import churn, leaders, network, overview, population, propagation, timing, unusual
from calltide.report.results import Results, Rows, open_report
from calltide.report.wording import LINKS, file_name, readable, words

PAGES = [
    module.PAGE for module in (overview, population, timing, unusual, propagation, leaders, network, churn)
]
HEADING = '<div><h2 class="section">'
IDENTIFYING = {*LINKS, "number", "source", "cell", "call_id"}

DOCUMENT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' 'unsafe-eval' data: blob:">
<title>Calltide report</title>
<style>{style}</style>
</head>
<body>
<nav><strong>Calltide</strong>{links}</nav>
{pages}
<footer>{figures}</footer>
<script>{plotly}</script>
<script>
for (const plot of document.querySelectorAll(".plot")) Plotly.newPlot(plot, JSON.parse(plot.dataset.figure));
</script>
</body>
</html>
"""


def is_anonymous(rows: Rows) -> bool:
    return IDENTIFYING.isdisjoint(rows.table.column_names)


def source_html(title: str, rows: Rows) -> str:
    link = f'href="data:text/csv;base64,{b64encode(rows.as_csv()).decode()}" download="{file_name(title)}"'
    content = f"<a {link}>Download CSV</a><pre>{escape(rows.sql)}</pre>"
    return f"<details><summary>Data and SQL</summary>{content}</details>"


def chart_html(chart: Chart) -> str:
    figure = escape(to_json_plotly({**chart.figure, "config": CONFIG}))
    return (
        f"<figure><figcaption>{label(chart.title, chart.caption).html}</figcaption>"
        f'<div><div class="plot" data-figure="{figure}"></div>'
        f"{source_html(chart.title, chart.rows)}</div></figure>"
    )


def table_html(table: Table) -> str:
    columns = []
    for name in table.rows.filled.column_names:
        column, spec = readable(name, table.rows.table[name])
        kind = "" if spec is None else ' class="number"'
        cells = [
            f"<td{kind}>{'' if v is None else escape(format(v, spec or ''))}</td>" for v in column.to_pylist()
        ]
        columns.append([f"<th{kind}>{escape(words(name))}</th>", *cells])
    lines = "".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    return (
        f'<div>{label(table.title, table.caption).html}<div class="rows"><table>{lines}</table></div>'
        f"{source_html(table.title, table.rows)}</div>"
    )


def block_html(block: Block, results: Results) -> str:
    match block:
        case Text(html):
            return f"<div>{html}</div>"
        case Charts(charts):
            return (
                f'<div class="charts">{"".join(chart_html(c) for c in charts if is_anonymous(c.rows))}</div>'
            )
        case Table(rows=rows) if is_anonymous(rows):
            return table_html(block)
        case NotBuilt():
            return block.explain(results, "FILE").html
    return ""


def is_bare_heading(html: str) -> bool:
    return html.startswith(HEADING) and html.endswith('<p class="about"></p></div>')


def page_html(page: Page, results: Results) -> str:
    results.tables_read.clear()
    parts = [
        html for block in explained(blocks_of(page.sections, results)) if (html := block_html(block, results))
    ]
    # A heading goes too when all under it named people.
    kept = [
        part
        for part, below in pairwise([*parts, HEADING])
        if not (is_bare_heading(part) and below.startswith(HEADING))
    ]
    body = "\n".join(kept)
    return f'<section id="{page.slug}"><h1>{page.title}</h1>\n{out_of_date(results).html}{body}</section>'


def write_html(path: Path, file: Path) -> None:
    if file.exists() and not (file.is_file() and file.suffix.lower() in (".html", ".htm")):
        raise CalltideError(f"{file} is not an HTML file, so it is left as it is. Name another to write.")
    with open_report(path) as results:
        require_call_files(path, results.recipe)
        document = DOCUMENT.format(
            style=STYLE + files("calltide.report").joinpath("static.css").read_text(encoding="utf-8"),
            links="".join(f'<a href="#{page.slug}">{page.title}</a>' for page in PAGES),
            pages="\n".join(page_html(page, results) for page in PAGES),
            figures=FIGURES,
            plotly=get_plotlyjs(),
        )
    with drafts_in(file.parent) as drafts:
        (drafts / "report").write_text(document, encoding="utf-8")
        publish(drafts / "report", file)
