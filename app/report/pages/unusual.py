"""Caller classes, and likely machines and telesales."""

from calltide.report import charts
from calltide.report.blocks import Blocks, Chart, Page, findings, lead, listing, pictures
from calltide.report.results import Results
from calltide.report.wording import words

KINDS = {"other": charts.GREY, "machine": charts.PURPLE, "telesales": charts.ORANGE}


def opening(results: Results) -> Blocks:
    yield lead(*findings(results, "burst", "unusual_callers", "caller_classes"))


def habits_chart(results: Results) -> Chart:
    rows = results.rows("from internal.caller_habits")
    cells = rows.frame
    traces = [
        charts.dots(
            group.out_degree,
            group.outgoing_share,
            "Other callers" if kind == "other" else words(kind),
            charts.faded(colour, 0.55 if kind == "other" else 0.9),
            list(5 + 4 * (kind != "other") + 13 * (group.n_people / cells.n_people.max()) ** 0.5),
            text=list(group.n_people),
            hovertemplate="%{text:,} with about %{x} callees and %{y:.0%} outgoing",
        )
        for kind, colour in KINDS.items()
        for group in [cells[cells.kind == kind]]
    ]
    return Chart(
        "Whom they call, and whether they are called",
        "Subscribers who made 50 calls or more. A larger dot holds more of them.",
        rows,
        charts.figure(
            traces,
            charts.log_axis("Different numbers called", cells.out_degree),
            charts.share_axis("Share of their calls that they made", range=[0, 1.06]),
            height=340,
        ),
    )


def class_chart(results: Results) -> Chart:
    rows = results.rows(
        "select caller_class, n_people, share from caller_class_summary order by n_people desc, 1"
    )
    classes = rows.frame
    labels = [f"{share:.0%}" for share in classes.share]
    return Chart(
        "The law of their gaps",
        "Ordinary callers tend to have Weibull gaps, and machines and fraud a power law.",
        rows,
        charts.figure(
            [
                charts.bars(
                    map(words, classes.caller_class), classes.n_people, text=labels, **charts.LABELS_ABOVE
                )
            ],
            charts.names_axis(),
            charts.count_axis("Subscribers", classes.n_people),
            height=340,
        ),
    )


LEADS = listing(
    "Likely machines and telesales",
    "Those with the most signs come first. These are leads for an analyst, not proof.",
    """
    select subscriber_id, number, kind, n_outgoing as calls_made, out_degree as numbers_called, reason
    from unusual_callers
    order by rank
    """,
)
CLASSES = listing(
    "Caller classes",
    "Among subscribers with at least min_gaps gaps.",
    "from caller_class_summary order by n_people desc, caller_class",
)
PAGE = Page(
    "Unusual callers", "unusual", "smart_toy", [opening, pictures(habits_chart, class_chart), LEADS, CLASSES]
)
