"""Draws the pages with Streamlit."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from calltide.errors import CalltideError
from calltide.report import blocks
from calltide.report.addresses import follow_person, mark_address
from calltide.report.blocks import Chart, Charts, Fragment, NotBuilt, Page, Section, Table, Text
from calltide.report.charts import CONFIG
from calltide.report.glossary import explained
from calltide.report.pages import (
    churn,
    console,
    episode,
    leaders,
    network,
    overview,
    population,
    propagation,
    rpi,
    subscriber,
    timing,
)
from calltide.report.results import Results, open_report
from calltide.report.tables import show_rows

PAGES = [
    module.PAGE
    for module in (
        overview,
        population,
        timing,
        subscriber,
        episode,
        propagation,
        rpi,
        leaders,
        network,
        churn,
        console,
    )
]
HERE = Path(__file__).parent
WATCH_EVERY_S = 2


def show_charts(charts: list[Chart]) -> None:
    for chart, column in zip(charts, st.columns(len(charts), gap="medium"), strict=True):
        with column.container(gap=None, height="stretch"):
            st.html(blocks.label(chart.title, chart.caption).html)
            st.plotly_chart(chart.figure, config=CONFIG, alt=chart.title)


def show_chart_rows(charts: list[Chart], results: Results) -> blocks.Blocks:
    yield blocks.heading("The data behind the pictures")
    rows = {chart.title: chart.rows for chart in charts}
    title = st.selectbox(
        "Picture",
        rows,
        index=None,
        placeholder="Choose a picture",
        label_visibility="collapsed",
        key="picture",
        bind="query-params",
    )
    if title:
        show_rows(title, rows[title], results)


def show_sections(path: Path, sections: Iterable[Section], banner: Any = None) -> list[Chart]:
    """Returns the charts that were drawn. A whole page has a `banner`, to say if it is out of date."""
    drawn = []
    try:
        with open_report(path) as results:
            found = blocks.blocks_of(sections, results)
            for block in explained(found) if banner else found:
                match block:
                    case Text(html) if html:
                        st.html(html)
                    case Charts(charts):
                        show_charts(charts)
                        drawn += charts
                    case Table(title, caption, rows):
                        st.html(blocks.label(title, caption).html)
                        show_rows(title, rows, results)
                    case Fragment(section):
                        with st.container():
                            st.fragment(show_sections)(path, [section])
                    case NotBuilt():
                        st.html(block.explain(results, str(path)).html)
            if banner and (warning := blocks.out_of_date(results).html):
                banner.html(warning)
    except CalltideError as error:
        st.html(blocks.failure(str(error)).html)
    return drawn


def show_page(path: Path, page: Page) -> None:
    st.set_page_config(page_title=f"{page.title} · Calltide")
    st.header(page.title, anchor=False)
    sections = [follow_person, *page.sections, mark_address] if page is subscriber.PAGE else page.sections
    if charts := show_sections(path, sections, st.empty()):
        st.fragment(show_sections)(path, [partial(show_chart_rows, charts)])


def version_of(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


@st.fragment(run_every=WATCH_EVERY_S)
def redraw_when_rebuilt(path: Path, shown: int | None) -> None:
    if version_of(path) != shown:
        st.rerun()


def show_report(path: Path) -> None:
    st.set_page_config(page_icon=str(HERE / "icon.svg"), layout="wide", initial_sidebar_state=210)
    st.logo(str(HERE / "logo.svg"), icon_image=str(HERE / "icon.svg"), size="large")
    st.html(f"<style>{blocks.STYLE}</style>")
    pages = [
        st.Page(
            partial(show_page, path, page),
            title=page.title,
            icon=f":material/{page.icon}:",
            url_path=page.slug,
        )
        for page in PAGES
    ]
    chosen = st.navigation(pages)
    with st.sidebar:
        st.html(blocks.label("Results file", path.name).html)
        st.html(blocks.label("", blocks.FIGURES).html)
        redraw_when_rebuilt(path, version_of(path))
    chosen.run()
