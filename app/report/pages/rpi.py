"""One RPI, as a tree and as a timeline of calls."""

from collections import defaultdict
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from calltide.report import charts
from calltide.report.blocks import (
    Blocks,
    Chart,
    Page,
    Section,
    blocks_of,
    bullets,
    lead,
    listing,
    notice,
    pictures,
    tables,
    tiles,
)
from calltide.report.charts import BLUE, GREY, ORANGE
from calltide.report.results import Results
from calltide.report.wording import as_id, count, date, duration, shortened, words

MOST_DRAWN = 300
MOST_NAMED = 40
ROLES = {"source": charts.GREEN, "leader": ORANGE, "relay": charts.PURPLE, "leaf": BLUE}

MEMBERS = "from rpi_tree($rpi_id)"
CALLS = "from rpi_timeline($rpi_id)"
LISTED_MEMBERS = f"""
    select
        subscriber_id, number, role, parent_number as reached_by, joined_at::time as time, depth, n_children
    {MEMBERS}
"""
LISTED_CALLS = (
    f"select started_at::time as time, caller_id, caller, callee_id, callee, duration_s, cell {CALLS}"
)
LARGEST = "from internal.largest_rpis order by n_subscribers desc, rpi_id"
ONE = """
    select rpis.*, day_number(day) as day_number, sources.number as source, leaders.number as leader
    from rpis
    join subscribers as sources on sources.subscriber_id = source_id
    left join subscribers as leaders on leaders.subscriber_id = leader_id
    where rpi_id = $wanted
"""


def tree_rows(members: pd.DataFrame) -> dict[int, float]:
    """Where each member is drawn: leaves get a row each, and a parent sits midway between its children."""
    children = defaultdict(list)
    for member, parent in zip(members.subscriber_id[1:], members.parent_id[1:], strict=True):
        children[parent].append(member)
    order, waiting = [], list(members.subscriber_id[:1])
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(children[order[-1]])
    rows = {leaf: float(row) for row, leaf in enumerate(member for member in order if not children[member])}
    for member in reversed(order):
        if children[member]:
            rows[member] = (rows[children[member][0]] + rows[children[member][-1]]) / 2
    return rows


def height_for(n_people: int) -> int:
    return min(max(300, 110 + 20 * n_people), 760)


def tree_chart(rpi: dict[str, Any], results: Results) -> Chart:
    rows = results.rows(MEMBERS, MOST_DRAWN, **rpi)
    place = tree_rows(rows.frame)
    members = rows.frame.assign(row=rows.frame.subscriber_id.map(place))
    xs, ys = [], []
    for member in members[1:].itertuples():
        xs += [member.depth - 1, member.depth - 0.5, member.depth - 0.5, member.depth, None]
        ys += [place[member.parent_id], place[member.parent_id], member.row, member.row, None]
    depth = members.depth.max()
    has_room = (len(members) <= MOST_NAMED) & ((members.n_children == 0) | (depth <= 5))
    is_named = has_room | members.role.isin(["source", "leader"])
    labels = members.number.map(shortened).map(charts.plain).where(is_named, "")
    traces = [
        charts.dots(
            group.depth,
            group.row,
            words(role),
            colour,
            11,
            mode="markers+text",
            text=list(labels[group.index]),
            hovertext=list(map(charts.plain, group.number)),
            textposition=["top center" if n else "middle right" for n in group.n_children],
            textfont={"size": 11},
            hoverinfo="text",
            cliponaxis=False,
        )
        for role, group, colour in charts.series(members, "role", ROLES)
    ]
    return Chart(
        "Who reached whom",
        f"The first {MOST_DRAWN} members."
        if rows.is_cut
        else "Each member hangs from whoever first spoke to them.",
        rows,
        charts.figure(
            [charts.line(xs, ys, colour=charts.faded(GREY, 0.6), hoverinfo="skip"), *traces],
            charts.axis(
                "Steps from the source",
                tickvals=list(range(0, depth + 1, 1 + depth // 15)),
                showgrid=False,
                range=[-0.12 * depth - 0.15, 1.25 * depth + 0.15],
            ),
            charts.axis(visible=False, range=[members.row.max() + 0.6, -0.8]),
            height_for(rpi["n_subscribers"]),
        ),
    )


def timeline_chart(rpi: dict[str, Any], results: Results) -> Chart:
    rows = results.rows(CALLS, MOST_DRAWN, **rpi)
    calls = rows.frame
    people = list(dict.fromkeys(calls[["caller", "callee"]].to_numpy().ravel()))
    callers, callees = calls.caller.map(people.index), calls.callee.map(people.index)
    names = [charts.plain(shortened(number)) if len(people) <= MOST_NAMED else "" for number in people]
    said = list(map(charts.plain, calls.caller + " → " + calls.callee))
    hover = {"text": said, "hovertemplate": "%{x}<br>%{text}<extra></extra>"}
    starts, ends = calls.started_at, calls.started_at + pd.to_timedelta(calls.duration_s.fillna(0), "s")
    talks = [charts.segments(starts, side, ends, side) for side in (callers, callees)]
    talk_style = {"color": charts.faded(BLUE, 0.35), "width": 7}
    return Chart(
        f"The {results.nouns.lower()} in time",
        f"The first {MOST_DRAWN}."
        if rows.is_cut
        else f"Upright lines are {results.nouns.lower()}, and bands their talk time.",
        rows,
        charts.figure(
            [
                *(charts.line(*talk, line=talk_style, hoverinfo="skip") for talk in talks),
                charts.line(
                    *charts.segments(starts, callers, starts, callees),
                    colour=charts.faded(GREY, 0.6),
                    hoverinfo="skip",
                ),
                charts.dots(starts, callers, "Caller", ORANGE, 8, **hover),
                charts.dots(starts, callees, "Callee", BLUE, 8, **hover),
            ],
            charts.clock_axis(),
            charts.axis(
                tickvals=list(range(len(names))),
                ticktext=names,
                range=[len(names) - 0.4, -0.8],
                showgrid=len(names) <= MOST_NAMED,
                tickfont={"size": 11},
            ),
            height_for(rpi["n_subscribers"]),
        ),
    )


def moment_of(rpi: dict[str, Any], results: Results) -> str:
    day = date(rpi["started_at"]) if results.has_dates else f"day {rpi['day_number']:,}"
    return f"{day} at {rpi['started_at']:%H:%M:%S}"


def described(rpi: dict[str, Any], results: Results) -> str:
    led = f"led by {rpi['leader']}" if rpi["leader"] else "with no leader"
    when = f"On {moment_of(rpi, results)}"
    if rpi["is_group_message"]:
        return f"{when}, {rpi['source']} sent one message to a group of {rpi['n_subscribers'] - 1:,}."
    return (
        f"{when}, {rpi['source']} began"
        f" a rapid chain of {results.nouns.lower()} (an RPI) among {rpi['n_subscribers']:,} people, {led}."
    )


def prompting(rpi: dict[str, Any], results: Results) -> Blocks:
    relays = results.one("from rpi_prompts where day = $day and rpi_id = $rpi_id", **rpi)
    if not relays["n_relays"]:
        sentence = "No member reached a new one soon after being reached, so nothing here looks passed on."
    else:
        likely = (
            f"Going by the whole log, about {relays['n_prompted']:.1f} of those were prompted."
            if relays["n_prompted"]
            else "The log does not show that such lags are more than coincidence."
        )
        sentence = (
            f"{count(relays['n_relays'], 'member')} heard from someone who had just been reached. {likely}"
        )
    yield bullets([sentence])


def choose() -> None:
    if chosen := st.session_state["chosen_rpi"]:
        st.query_params["id"] = chosen


def chosen_id(largest: list[dict[str, Any]], results: Results) -> int | None:
    """The address says which RPI is shown. The chooser follows it, so that Back moves both."""
    names = {rpi["rpi_id"]: f"{rpi['n_subscribers']:,} people, {moment_of(rpi, results)}" for rpi in largest}
    wanted = as_id(st.query_params.get("id", str(largest[0]["rpi_id"])))
    st.session_state["chosen_rpi"] = wanted if wanted in names else None
    st.selectbox(
        "RPI",
        names,
        None,
        names.__getitem__,
        key="chosen_rpi",
        on_change=choose,
        width=520,
        placeholder="Choose one of the largest RPIs",
        label_visibility="collapsed",
    )
    return wanted


def one_rpi(results: Results) -> Blocks:
    largest = results.rows(LARGEST).table.to_pylist()
    if not largest:
        yield lead(
            "There is no RPI in this log. Lower rpi_min_subscribers or raise rpi_window_s to find some."
        )
        return
    rpi = results.one(ONE, wanted=chosen_id(largest, results))
    if not rpi:
        yield notice("There is no such RPI in this file. A new build can change the ids.")
        return
    yield lead(described(rpi, results))
    yield tiles(
        {
            "People": f"{rpi['n_subscribers']:,}",
            results.nouns: f"{rpi['n_calls']:,}",
            "Lasted": duration(rpi["duration_s"]),
            "Depth": count(rpi["depth"], "step"),
            "Topology": words(rpi["topology"]),
        }
    )
    sections: list[Section] = [
        partial(prompting, rpi),
        pictures(partial(tree_chart, rpi), partial(timeline_chart, rpi)),
        tables(
            listing("Members", "In the order in which they were reached.", LISTED_MEMBERS, **rpi),
            listing(results.nouns, "In the order in which they started.", LISTED_CALLS, **rpi),
        ),
    ]
    yield from blocks_of(sections, results)


PAGE = Page("RPI", "rpi", "account_tree", [one_rpi])
