"""One subscriber: a day's calls, the burst paper's figures for them, their models, RPIs and churn risk."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from calltide.report.blocks import (
    Blocks,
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
from calltide.report.pages import personal_charts, personal_network
from calltide.report.pages.personal_day import one_day
from calltide.report.results import NotBuiltError, Results
from calltide.report.search import matches
from calltide.report.wording import as_id, count, duration

Person = dict[str, Any]

TOTALS = """
    select
        count(*) as n_out,
        count(distinct callee_id) as n_callees,
        (select count(*) from calls where callee_id = $subscriber_id) as n_in
    from calls
    where caller_id = $subscriber_id
"""
# What the other pages say of a person. Each gives a sentence, or no row.
STANDING = [
    """
    select format('They stand out as a leader of RPIs, in place {}.', rank)
    from leaders where subscriber_id = $subscriber_id and is_significant
    """,
    "select format('Its gravest alert: {}', reason) from unusual_callers where number = $number",
    "select 'This number is a service, and is left out of RPIs.' from service_numbers where number = $number",
]


def example_id(results: Results) -> int:
    """Somebody with much to show: the busiest of those who also take calls."""
    with suppress(NotBuiltError):
        return results.one("""
            select subscriber_id
            from caller_profiles
            order by n_gaps > 0 desc, outgoing_share between 0.2 and 0.8 desc, n_gaps desc, subscriber_id
        """)["subscriber_id"]
    return results.one("select caller_id from calls group by 1 order by count(*) desc, 1")["caller_id"]


def opening(person: Person, results: Results) -> Blocks:
    totals = results.one(TOTALS, **person)
    yield lead(
        f"{person['number']} made {count(totals['n_out'], results.noun)}"
        f" to {count(totals['n_callees'], 'number')} and took {totals['n_in']:,}." + pace(person, results)
    )
    if not person["is_fully_logged"]:
        yield notice(f"This number is an outsider, so only its {results.noun}s with subscribers are known.")
    for sql in STANDING:
        with suppress(NotBuiltError):
            yield from map(notice, results.one(sql, **person).values())


def habits(person: Person, results: Results) -> Blocks:
    profile = results.one("from caller_profiles where subscriber_id = $subscriber_id", **person)
    if not (profile and person["is_fully_logged"]):
        return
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
    if profile["n_gaps"] < (least := results.settings["min_gaps"]):
        yield notice(
            f"No two-state model is fitted: that takes {least:,} gaps (min_gaps),"
            f" and they have {profile['n_gaps']:,}."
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
            return f" They wait {burst} between {results.noun}s in a burst, and {normal} otherwise."
    return ""


PARAMETERS = """
    select
        parameter,
        any_value(estimate) filter (model = 'likelihood') as likelihood,
        any_value(low) as low,
        any_value(high) as high,
        any_value(estimate) filter (model = 'threshold') as threshold
    from burst_fits, lateral (values
        (1, 'Mean gap in a burst (s)', t_p + 1 / lambda_b, t_p + 1 / lambda_b_high, t_p + 1 / lambda_b_low),
        (2, 'Mean gap otherwise (s)', t_p + 1 / lambda_n, t_p + 1 / lambda_n_high, t_p + 1 / lambda_n_low),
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
        "Area is the distance between the model's spread of gaps and the real one. Held-out gain is how much"
        " better than a simple (Weibull) law it foresees later gaps: 0.1 makes each about 10% more likely.",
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
        from rpis_of($number)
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
        partial(habits, person),
        partial(one_day, person["subscriber_id"]),
        *personal_network.sections_for(person["subscriber_id"]),
        *personal_charts.sections_for(person["subscriber_id"]),
        tables(*(listing(title, caption, sql, **person) for title, caption, sql in TABLES)),
    ]


def one_subscriber(results: Results) -> Blocks:
    """A search that finds its person moves to their address and clears the box, so that Back works."""
    wanted = st.session_state.get("search", "").strip()
    if wanted:
        found, is_sure = matches(results, wanted)
        if is_sure:
            st.query_params.from_dict({"id": str(found.frame.subscriber_id[0])})
            st.session_state["search"] = wanted = ""
    st.text_input(
        "Search by number",
        key="search",
        placeholder="Search by number, or part of one",
        icon=":material/search:",
        width=420,
        label_visibility="collapsed",
    )
    if wanted:
        hint = " This file holds pseudonyms, not numbers." if results.recipe.key_id else ""
        several = Table("Several numbers match", "Follow a link, or type more of the number.", found)
        yield several if len(found) else notice(f"No number holds “{wanted}”.{hint}")
        return
    subscriber_id = as_id(st.query_params["id"]) if "id" in st.query_params else example_id(results)
    if person := results.one("from subscribers where subscriber_id = $wanted", wanted=subscriber_id):
        yield from blocks_of(sections_for(person), results)
    else:
        yield notice("There is no such subscriber in this file. Search by number instead.")


PAGE = Page("Subscriber", "subscriber", "person", [one_subscriber])
