"""Why the next call comes when it does, whether that is stable, and how groups differ."""

from functools import partial

from calltide.report import charts
from calltide.report.blocks import Blocks, Chart, Page, findings, lead, listing, pictures, summary, tables
from calltide.report.charts import BLUE, GREY, ORANGE
from calltide.report.results import Results
from calltide.report.wording import words

TERMS = {
    "self_excitation": "Self-excitation",
    "rhythm": "Daily rhythm",
    "duration": "Hanging up",
    "redial": "Redialling",
    "incoming": "Incoming",
    "callee": "Whom they called",
}
SPLITS = {"halves": ("Later half against earlier", BLUE), "weekend": ("Weekends against weekdays", ORANGE)}


def opening(results: Results) -> Blocks:
    yield lead(*findings(results, "context"))


def cause_chart(results: Results) -> Chart:
    rows = results.rows("select cause, share from context_causes where share > 0 order by share desc, cause")
    causes, labels = rows.frame, {"texttemplate": "%{x:.0%}", **charts.LABELS_ABOVE}
    return Chart(
        "What makes them bursty",
        "Rhythm has first claim on what two causes could explain, and hanging up has second.",
        rows,
        charts.figure(
            [charts.bars(causes.share, causes.cause.map(TERMS), orientation="h", **labels)],
            charts.share_axis("Share of the gain over steady calling", range=[0, 1.15]),
            charts.names_axis(autorange="reversed"),
        ),
    )


def credit_chart(results: Results) -> Chart:
    rows = results.rows(
        """
        select term, credit, credit_low, credit_high
        from context_gains
        where comparison = 'left_out' and list_contains($terms, term)
        order by credit desc, term
        """,
        terms=list(TERMS),
    )
    terms = rows.frame
    error = charts.whiskers(terms.credit, terms.credit_low, terms.credit_high)
    return Chart(
        "What only each cause explains",
        "How much worse unseen gaps are foreseen without it, with 95% intervals over people.",
        rows,
        charts.figure(
            [charts.bars(terms.credit, terms.term.map(TERMS), orientation="h", error_x=error)],
            charts.axis("Nats per gap", rangemode="tozero"),
            charts.names_axis(autorange="reversed"),
        ),
    )


def gain_chart(results: Results) -> Chart:
    rows = results.rows(
        """
        select terms, median_gain, gain_low, gain_high
        from context_gains
        where comparison = 'in_turn'
        order by position
        """
    )
    sets = rows.frame
    names = [name if name == "lag" else f"+ {name}" for name in sets.terms]
    error = charts.whiskers(sets.median_gain, sets.gain_low, sets.gain_high)
    return Chart(
        "Terms added in turn",
        "The median person's gain over a Weibull fit. The order changes each term's step.",
        rows,
        charts.figure(
            [charts.bars(sets.median_gain, names, orientation="h", error_x=error)],
            charts.axis("Nats per gap", rangemode="tozero"),
            charts.names_axis(autorange="reversed"),
        ),
    )


def effect_chart(term: str, title: str, caption: str, results: Results) -> Chart:
    rows = results.rows(
        """
        select value, rate_ratio, ratio_low, ratio_high
        from context_effects
        where term = $term
        order by position
        """,
        term=term,
    )
    effects = rows.frame if len(rows) > 1 else rows.frame[:0]
    error = charts.whiskers(effects.rate_ratio, effects.ratio_low, effects.ratio_high)
    return Chart(
        title,
        caption,
        rows,
        charts.figure(
            [charts.dotted_line(effects.value, effects.rate_ratio, error_y=error)],
            charts.names_axis(nticks=7),
            charts.log_axis("Multiple of the rate", [*effects.ratio_low, *effects.ratio_high]),
            height=320,
            shapes=[charts.rule(y=1)],
        ),
    )


def stability_chart(results: Results) -> Chart:
    rows = results.rows("from stability_summary order by split, parameter")
    traces = [
        charts.bars(map(words, own.parameter), own.n_changed / own.n_people, *SPLITS[split])
        for split, own in rows.frame.groupby("split")
    ]
    rule = charts.rule(y=results.settings["alpha"])
    return Chart(
        "People whose two-state parameters change",
        "The dotted line is what chance would give.",
        rows,
        charts.figure(traces, charts.names_axis(), charts.share_axis("Share of those tested"), shapes=[rule]),
    )


def group_chart(results: Results) -> Chart:
    rows = results.rows("""
        select attribute, value, measure, higher_share, is_different
        from group_comparisons
        order by p_value, attribute, value, measure
        limit 10
    """)
    groups = rows.frame
    names = [
        charts.plain(f"{attribute} {value}: {words(measure)}")
        for attribute, value, measure in zip(groups.attribute, groups.value, groups.measure, strict=True)
    ]
    colours = [ORANGE if is_different else GREY for is_different in groups.is_different]
    return Chart(
        "The clearest differences between groups",
        "Orange ones stand after allowing for the number of comparisons.",
        rows,
        charts.figure(
            [charts.bars(groups.higher_share - 0.5, names, "", colours, orientation="h", base=0.5)],
            charts.share_axis("Chance that a member is higher than another person", range=[0, 1]),
            charts.names_axis(autorange="reversed"),
            shapes=[charts.rule(x=0.5)],
        ),
    )


SECTIONS = [
    opening,
    pictures(cause_chart, credit_chart, gain_chart),
    pictures(
        partial(effect_chart, "lag", "Time since the last one", "Against the mean rate."),
        partial(effect_chart, "hour", "Hour of the day", "On an ordinary day, after its first call."),
        partial(effect_chart, "hang_up", "Time since hanging up", "Against a call that ended long ago."),
        title="What moves the rate",
        about="Each with all else held, and with its 95% interval.",
    ),
    summary("Stability and groups", "change"),
    pictures(stability_chart, group_chart),
    tables(
        listing(
            "Sets of terms",
            "Gains and credits are in nats per unseen gap.",
            "select * exclude (position, n_people) from context_gains order by position",
        ),
        listing(
            "Stability",
            "The ratio is of rates, or for a probability of its odds.",
            "from stability_summary order by split, parameter",
        ),
        listing(
            "Groups",
            "Each against the others who have the attribute, clearest first.",
            "from group_comparisons order by p_value, attribute, value, measure",
        ),
    ),
]
PAGE = Page("Timing", "timing", "schedule", SECTIONS)
