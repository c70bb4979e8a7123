"""One subscriber: a day's calls, the burst paper's figures for them, their models, RPIs and churn risk."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from calltide.report import charts
from calltide.report.blocks import (
    Blocks,
    Chart,
    Charts,
    Fragment,
    Page,
    Section,
    Table,
    blocks_of,
    lead,
    listing,
    notice,
    tables,
    tiles,
)
from calltide.report.charts import BLUE, ORANGE
from calltide.report.pages import personal_charts
from calltide.report.results import NotBuiltError, Results, Rows
from calltide.report.wording import as_id, count, date, duration

Person = dict[str, Any]

THRESHOLDS_S = [10, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200]
MOST_MATCHES = 50
MOST_DRAWN = 3000
USUAL_THRESHOLD = "select burst_threshold($subscriber_id) as threshold_s"


def bare(number: str) -> str:
    return re.sub(r"[\s().-]", "", number) or number


def matches(results: Results, wanted: str) -> Rows:
    """Numbers that hold the text, as typed or without a phone number's punctuation. Exact ones come first."""
    return results.rows(
        """
        select subscriber_id, number
        from subscribers
        where contains(lower(number), lower($wanted)) or contains(number, $bare)
        order by number <> $wanted, number <> $bare, length(number), number
        """,
        MOST_MATCHES,
        wanted=wanted,
        bare=bare(wanted),
    )


def example_id(results: Results) -> int:
    """Somebody with much to show: the busiest of those who also take calls."""
    with suppress(NotBuiltError):
        return results.one("""
            select subscriber_id
            from caller_profiles
            order by outgoing_share between 0.2 and 0.8 desc, n_gaps desc, subscriber_id
        """)["subscriber_id"]
    return 1


def opening(person: Person, results: Results) -> Blocks:
    profile = results.one("from caller_profiles where subscriber_id = $subscriber_id", **person)
    yield lead(
        f"{person['number']} made {count(profile['n_outgoing'], 'call')}"
        f" to {count(profile['out_degree'], 'number')} and took {profile['n_incoming']:,}."
        + pace(person, results)
    )
    figures = {
        "Active days": (profile["active_days"], "{:,}".format),
        "Mean gap": (profile["mean_gap_s"], duration),
        "Burstiness (0 is random)": (profile["burstiness"], "{:.2f}".format),
        "Memory (0 is none)": (profile["memory"], "{:.2f}".format),
    }
    with suppress(NotBuiltError):
        risk = results.one("select score from churn_scores where subscriber_id = $subscriber_id", **person)
        figures["Churn risk"] = (risk.get("score"), "{:.1%}".format)
    yield tiles({name: write(value) for name, (value, write) in figures.items() if value is not None})
    least = results.settings["min_gaps"]
    if not person["is_fully_logged"]:
        yield notice(
            "This phone's own log is not in the input, so only its calls with logged phones are known."
        )
    elif profile["n_gaps"] < least:
        yield notice(
            f"No model is fitted: that takes {least:,} gaps (min_gaps), and they have {profile['n_gaps']:,}."
        )


def pace(person: Person, results: Results) -> str:
    with suppress(NotBuiltError):
        if fit := results.one(
            """
            select t_p + 1 / lambda_b as burst_s, t_p + 1 / lambda_n as normal_s
            from burst_fits
            where subscriber_id = $subscriber_id and model = 'likelihood' and reason is null
            """,
            **person,
        ):
            burst, normal = map(duration, fit.values())
            return f" They wait {burst} between calls in a burst, and {normal} otherwise."
    return ""


def timeline_chart(rows: Rows, threshold_s: float) -> Chart:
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
        f"{'The first ' * rows.is_cut}{count(len(calls), 'call')}, {count(len(bursts), 'burst')}",
        f"Figure 1. A call is high activity if it starts within {duration(threshold_s)} of the one before.",
        rows,
        charts.figure([shade, *strokes], clock, charts.axis(visible=False, range=[0, 1.1]), 190),
    )


def day_timeline(person: Person, days: dict[Any, int], results: Results) -> Blocks:
    usual = results.one(USUAL_THRESHOLD, **person)["threshold_s"]
    left, right = st.columns(2, gap="large")
    busiest = list(days).index(max(days, key=days.__getitem__))
    day = left.selectbox(
        "Day",
        days,
        busiest,
        lambda day: f"{day:%a} {date(day)}: {count(days[day], 'call')}",
        key=f"day {person['subscriber_id']}",
    )
    thresholds = sorted({duration(seconds): float(seconds) for seconds in [*THRESHOLDS_S, usual]}.values())
    threshold_s = right.select_slider("Threshold", thresholds, usual, duration)
    rows = results.rows(
        "from call_labels($subscriber_id, $threshold_s) where day = $day order by call_id",
        MOST_DRAWN,
        threshold_s=threshold_s,
        day=day,
        **person,
    )
    yield Charts([timeline_chart(rows, threshold_s)])


def one_day(person: Person, results: Results) -> Blocks:
    rows = results.rows(
        """
        select day, count(*)
        from internal.calls_by_caller
        where caller_id = $subscriber_id
        group by day
        order by day
        """,
        **person,
    )
    if len(rows):
        yield Fragment(partial(day_timeline, person, rows.pairs()))


PARAMETERS = """
    select
        parameter,
        any_value(estimate) filter (model = 'likelihood') as likelihood,
        any_value(low) as low,
        any_value(high) as high,
        any_value(estimate) filter (model = 'threshold') as threshold
    from burst_fits, lateral (values
        (1, 'Calls an hour in a burst', 3600 * lambda_b, 3600 * lambda_b_low, 3600 * lambda_b_high),
        (2, 'Calls an hour otherwise', 3600 * lambda_n, 3600 * lambda_n_low, 3600 * lambda_n_high),
        (3, 'P(normal → burst)', p_nb, p_nb_low, p_nb_high),
        (4, 'P(burst → normal)', p_bn, p_bn_low, p_bn_high),
        (5, 'Shortest gap (s)', t_p, null, null)
    ) as estimates(position, parameter, estimate, low, high)
    where subscriber_id = $subscriber_id and reason is null
    group by position, parameter
    order by position
"""
TABLES = [
    (
        "Parameters of the two-state model",
        "Low and high bound the 95% interval of the likelihood fit. The threshold fit is biased.",
        PARAMETERS,
    ),
    (
        "Tests of each model",
        "A smaller area is a closer fit. Held-out gain is in nats per gap over a Weibull fit.",
        """
        select model, area, expected_area, p_value, is_rejected, held_out_gain, reason
        from model_tests
        where subscriber_id = $subscriber_id
        order by model desc
        """,
    ),
    (
        "States of their best model",
        "The kinds of gap that this person's calls switch between.",
        """
        select state, family, share, median_gap_s, mean_gap_s
        from model_states
        where subscriber_id = $subscriber_id and model = 'best'
        order by state
        """,
    ),
    (
        "Their RPIs",
        "Each links to its tree and its calls.",
        """
        select rpi_id, started_at, role, n_children as people_reached, n_subscribers, depth, topology
        from internal.rpis_by_member
        where subscriber_id = $subscriber_id
        order by rpi_id
        """,
    ),
    (
        "Churn risk",
        "The probability that they churn after the log ends, and what raises it most.",
        "select score, reasons from churn_scores where subscriber_id = $subscriber_id",
    ),
]


def sections_for(person: Person) -> list[Section]:
    return [
        partial(opening, person),
        partial(one_day, person),
        *personal_charts.sections_for(person["subscriber_id"]),
        tables(*(listing(title, caption, sql, **person) for title, caption, sql in TABLES)),
    ]


def one_subscriber(results: Results) -> Blocks:
    wanted = st.text_input(
        "Search by number",
        placeholder="Search by number, or part of one",
        icon=":material/search:",
        width=420,
        label_visibility="collapsed",
    ).strip()
    if wanted:
        found = matches(results, wanted)
        if not len(found):
            hint = " This file holds pseudonyms, not numbers." if results.recipe.key_id else ""
            yield notice(f"No number holds “{wanted}”.{hint}")
            return
        if len(found) > 1 and found.frame.number[0] not in (wanted, bare(wanted)):
            yield Table("Several numbers match", "Follow a link, or type more of the number.", found)
            return
        st.query_params["id"] = str(found.frame.subscriber_id[0])
    subscriber_id = as_id(st.query_params["id"]) if "id" in st.query_params else example_id(results)
    if person := results.one("from subscribers where subscriber_id = $wanted", wanted=subscriber_id):
        yield from blocks_of(sections_for(person), results)
    else:
        yield notice("There is no such subscriber in this file. Search by number instead.")


PAGE = Page("Subscriber", "subscriber", "person", [one_subscriber])
