"""A table in the live report: its rows with links, a download, and the SQL behind it."""

import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from calltide.dashboard.results import Results, Rows, open_report
from calltide.dashboard.wording import LINKS, file_name, number_format, words

PRINTF = {"": "%d", ".1%": "percent"}


def unmarked(text: str) -> str:
    """Text for a place where Streamlit reads Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def show_grid(rows: Rows, comments: dict[str, str], is_raw: bool = False, **options: Any) -> None:
    """Ids become links. A raw grid keeps the columns' names and every digit."""
    columns, config = {}, {}
    for name, column in zip(rows.table.column_names, rows.table.columns, strict=True):
        title = name if is_raw else words(name)
        about = unmarked(comments.get(name, "")) or None
        spec = number_format(name, column)
        if name in LINKS and column.type in (pa.int32(), pa.int64()):
            column = pc.binary_join_element_wise(f"{LINKS[name]}?id=", column.cast(pa.string()), "")
            config[name] = st.column_config.LinkColumn(
                title, help=about, display_text=r"id=(\d+)", alignment="left"
            )
        elif spec is not None and not is_raw:
            column = column.cast(pa.float64(), safe=False)
            config[name] = st.column_config.NumberColumn(
                title, help=about, format=PRINTF.get(spec, f"%{spec}")
            )
        else:
            config[name] = st.column_config.Column(title, help=about)
        columns[name] = column
    st.dataframe(pa.table(columns), column_config=config, hide_index=True, placeholder="", **options)


def show_download(title: str, content: Callable[[], bytes]) -> None:
    st.download_button(
        "Download CSV", content, file_name(title), "text/csv", on_click="ignore", icon=":material/download:"
    )


def show_rows(title: str, rows: Rows, results: Results) -> None:
    def every_row() -> bytes:
        if not rows.is_cut:
            return rows.as_csv()
        with open_report(results.path) as reopened:
            return reopened.select(rows.sql).as_csv()

    show_grid(rows, results.comments_for(rows.sql))
    with st.container(horizontal=True, vertical_alignment="center"):
        show_download(title, every_row)
        with st.popover("Show SQL", icon=":material/code:", key=f"sql of {title}", on_change="ignore"):
            st.code(rows.sql, "sql")
        if rows.is_cut:
            st.caption(f"These are the first {len(rows):,} rows. The download has them all.")
