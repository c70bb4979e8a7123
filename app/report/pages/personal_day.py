"""One day of one subscriber's calls, labelled at a threshold that the reader chooses."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from calltide.report import charts
from calltide.report.addresses import kept_in_address
from calltide.report.blocks import LISTED_ROWS, Blocks, Chart, Charts, Fragment, Table
from calltide.report.charts import BLUE, ORANGE
from calltide.report.results import Results, Rows
from calltide.report.wording import count, date, duration

THRESHOLDS_S = [10, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200]
MOST_DRAWN = 3000
DAYS = """
    select day, day_number(day) as day_number, count(*) as n_calls
    from calls
    where caller_id = $id
    group by day
    order by day
"""
CALLS = """
    select
        started_at::time as start,
        if(caller_id = $id, 'out', 'in') as direction,
        subscriber_id,
        number,
        duration_s
    from calls
    join subscribers on subscriber_id = if(caller_id = $id, callee_id, caller_id)
    where day = $day and $id in (caller_id, callee_id)
    order by call_id
"""


def timeline_chart(rows: Rows, threshold_s: float, noun: str) -> Chart:
    calls = rows.frame
    bursts = calls.groupby("burst").started_at.agg(["min", "max"])
    outlines = [(start, start, end, end, start, None) for start, end in bursts.itertuples(index=False)]
    shade = charts.line(
        [time for outline in outlines for time in outline],
        [-0.1, 1.1, 1.1, -0.1, -0.1, None] * len(bursts),
        "Burst",
        line={"color": ORANGE, "width": 12},  # So that a burst of a few seconds shows too.
        fill="toself",
        fillcolor=ORANGE,
        opacity=0.22,
        hoverinfo="skip",
    )
    margin = (calls.started_at.max() - calls.started_at.min()) / 50 + pd.Timedelta(minutes=1)
    clock = charts.clock_axis(range=[calls.started_at.min() - margin, calls.started_at.max() + margin])
    strokes = [
        charts.line(
            *charts.segments(times, [0] * len(times), times, [top] * len(times)), name, colour, hoverinfo="x"
        )
        for name, colour, top, times in [
            ("Low activity", BLUE, 1, calls.started_at[~calls.is_high]),
            ("High activity", ORANGE, 0.7, calls.started_at[calls.is_high]),
        ]
    ]
    return Chart(
        f"{'The first ' * rows.is_cut}{count(len(calls), noun)}, {count(len(bursts), 'burst')}",
        f"Figure 1. High activity starts within {duration(threshold_s)} of the one before.",
        rows,
        charts.figure([shade, *strokes], clock, charts.axis(visible=False, range=[0, 1.1]), 190),
    )


def day_timeline(id_: int, days: dict[Any, dict[str, Any]], results: Results) -> Blocks:
    def name_of(day: Any) -> str:
        name = f"{day:%a} {date(day)}" if results.has_dates else f"Day {days[day]['day_number']}"
        return f"{name}: {count(days[day]['n_calls'], results.noun)}"

    left, right = st.columns(2, gap="large")
    busiest = max(days, key=lambda day: days[day]["n_calls"])
    day = left.selectbox("Day", days, format_func=name_of, **kept_in_address("day", days, busiest))
    usual = results.one("select burst_threshold($id) as seconds", id=id_)["seconds"]
    thresholds = sorted({duration(seconds): float(seconds) for seconds in [*THRESHOLDS_S, usual]}.values())
    threshold_s = right.select_slider(
        "Threshold", thresholds, format_func=duration, **kept_in_address("threshold", thresholds, usual)
    )
    labels = "from call_labels($id, $threshold_s) where day = $day order by call_id"
    rows = results.rows(labels, MOST_DRAWN, id=id_, threshold_s=threshold_s, day=day)
    yield Charts([timeline_chart(rows, threshold_s, results.noun)])
    with st.expander(f"List the day's {results.noun}s"):
        yield Table("That day", "Made and taken.", results.rows(CALLS, LISTED_ROWS, id=id_, day=day))


def one_day(id_: int, results: Results) -> Blocks:
    if days := {row["day"]: row for row in results.rows(DAYS, id=id_).table.to_pylist()}:
        yield Fragment(partial(day_timeline, id_, days))
