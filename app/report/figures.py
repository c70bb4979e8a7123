"""The report's pictures outside the report: as Plotly figures, or as SVG files with their rows."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from plotly.graph_objects import Figure
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from calltide.database.private_files import drafts_in, publish
from calltide.errors import CalltideError
from calltide.report.blocks import Chart, Charts, Section, blocks_of
from calltide.report.pages import personal_charts, personal_network
from calltide.report.results import Results, open_report
from calltide.report.static import PAGES
from calltide.report.wording import file_name

WIDTH_PX = 520  # About one column of a journal's page.
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
TO_SVG = "([figure, width]) => Plotly.toImage(figure, {format: 'svg', width, height: figure.layout.height})"


def charts_in(results: Results, subscriber_id: int | None) -> Iterator[tuple[str, Chart]]:
    """Each picture of the summary pages, or of one subscriber, named by its page and title."""
    pages: dict[str, list[Section]] = {page.slug: page.sections for page in PAGES}
    if subscriber_id is not None:
        pages = {
            "subscriber": personal_charts.sections_for(subscriber_id)
            + personal_network.sections_for(subscriber_id)
        }
    for slug, sections in pages.items():
        for block in blocks_of(sections, results):
            for chart in block.side_by_side if isinstance(block, Charts) else []:
                yield file_name(f"{slug} {chart.title}").removesuffix(".csv"), chart


def figure_named(path: Path, name: str, subscriber_id: int | None) -> Figure:
    names = []
    with open_report(path) as results:
        for own, chart in charts_in(results, subscriber_id):
            if name == own or file_name(name) == file_name(chart.title):
                return Figure(chart.figure)
            names.append(own)
    raise CalltideError(f"There is no picture {name!r}. This file has {', '.join(names) or 'none'}.")


@contextmanager
def plotting_page() -> Iterator[Any]:
    """Plotly draws only in a browser. This one is given the library, and has no network."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise CalltideError(
            '--figures needs Playwright. Install Calltide with its "figures" extra.'
        ) from None
    on_path = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=on_path, channel=None if on_path else "chrome"
            )
        except Error:
            raise CalltideError("--figures draws with Chrome or Chromium. Install one of them.") from None
        page = browser.new_page(offline=True)
        page.add_script_tag(content=get_plotlyjs())
        yield page


def write_figures(path: Path, folder: Path) -> list[Path]:
    """Beside each picture go its rows. One text file has the captions, and one the methods."""
    with open_report(path) as results, plotting_page() as page, drafts_in(folder) as drafts:
        captions = []
        for name, chart in charts_in(results, None):
            address = page.evaluate(TO_SVG, [json.loads(to_json_plotly(chart.figure)), WIDTH_PX])
            (drafts / f"{name}.svg").write_text(unquote(address.partition(",")[2]), encoding="utf-8")
            (drafts / f"{name}.csv").write_bytes(chart.rows.as_csv())
            captions.append(f"{name}.svg: {chart.title}. {chart.caption}\n")
        (drafts / "captions.txt").write_text("".join(captions), encoding="utf-8")
        (drafts / "methods.txt").write_text(f"{results.methods}\n", encoding="utf-8")
        return [publish(draft, folder / draft.name) for draft in sorted(drafts.iterdir())]
