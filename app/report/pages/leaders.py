"""Who leads RPIs, and whether they keep doing so."""

from calltide.report import charts
from calltide.report.blocks import Blocks, Chart, Page, findings, lead, listing, pictures, tables
from calltide.report.charts import BLUE, GREY, ORANGE
from calltide.report.results import Results

STABILITY = {
    "S1": "S1: later leaders<br>who led before",
    "S2": "S2: earlier leaders<br>who lead again",
    "S3": "S3: later RPIs led<br>by an earlier leader",
}


def opening(results: Results) -> Blocks:
    nobody = ["Nobody led an RPI. Lower leader_share or rpi_min_subscribers to count more people as leaders."]
    yield lead(*findings(results, "propagation", "leaders", "leader_stability") or nobody)


def ranking_chart(results: Results) -> Chart:
    rows = results.rows("""
        select n_rpis, count(*) as n_people, sum(count(*)) over (order by n_rpis desc) as n_with_as_many
        from leaders
        group by n_rpis
        order by n_rpis
    """)
    ranks = rows.frame
    return Chart(
        "How often people lead",
        "A leader reaches most of an RPI's members directly.",
        rows,
        charts.figure(
            [charts.dotted_line(ranks.n_rpis, ranks.n_with_as_many)],
            charts.log_axis("RPIs led", ranks.n_rpis),
            charts.log_axis("People who led at least as many", ranks.n_with_as_many),
        ),
    )


def reach_chart(results: Results) -> Chart:
    rows = results.rows("from leader_daily_counts order by n_reached")
    seen, expected = rows.frame.query("observed > 0"), rows.frame.query("expected >= 0.1")
    return Chart(
        "How many they reach in a day",
        "The call-sequence model takes this to be a discrete log-normal (DGX) law.",
        rows,
        charts.figure(
            [
                charts.dots(seen.n_reached, seen.observed, "This log"),
                charts.line(expected.n_reached, expected.expected, "Fitted law", ORANGE),
            ],
            charts.log_axis("People reached", seen.n_reached),
            charts.log_axis("Leader-days", [*seen.observed, *expected.expected]),
        ),
    )


def stability_chart(results: Results) -> Chart:
    rows = results.rows("from leader_stability where reason is null order by statistic")
    tests = rows.frame
    names = tests.statistic.map(STABILITY)
    labels = {"texttemplate": "%{y:.0%}", **charts.LABELS_ABOVE}
    return Chart(
        "Do the same people lead?",
        "Means over every window of 3 days and the 14 after them.",
        rows,
        charts.figure(
            [
                charts.bars(names, tests.observed, "This log", **labels),
                charts.bars(names, tests.baseline, "Leaders drawn at random", GREY, **labels),
            ],
            charts.names_axis(),
            charts.share_axis("Share", range=[0, 1.1]),
        ),
    )


def precision_chart(results: Results) -> Chart:
    rows = results.rows('from leader_precision where "precision" is not null order by log desc, min_rpis')
    names = {"observed": "This log", "baseline": "Leaders drawn at random"}
    hover = "K = %{text}: precision %{y:.0%}, recall %{x:.0%}"
    traces = [
        charts.dotted_line(
            curve.recall, curve.precision, names[log], colour, text=list(curve.min_rpis), hovertemplate=hover
        )
        for log, curve, colour in charts.series(rows.frame, "log", {"observed": BLUE, "baseline": GREY})
    ]
    return Chart(
        "Predicting the next leaders",
        "Predict that whoever led K or more RPIs in 3 days leads in the next 14. Each point is a K.",
        rows,
        charts.figure(traces, charts.share_axis("Recall"), charts.share_axis("Precision", range=[0, 1.05])),
    )


SECTIONS = [
    opening,
    pictures(stability_chart, precision_chart, ranking_chart, reach_chart, per_row=2),
    tables(
        listing(
            "Ranking",
            "Ranked by strength: how much of their calling spreads something, and how fast."
            " A hub is in the top 5% by contacts.",
            """
            select
                rank, subscriber_id, number, strength, n_rpis as rpis_led, n_days,
                n_reached as people_reached, degree as contacts, is_hub
            from leaders
            order by rank
            """,
        ),
        listing(
            "Stability",
            "The windows overlap, so the Wilcoxon test's p-value is optimistic.",
            "select * exclude (reason) from leader_stability where reason is null order by statistic",
        ),
    ),
]
PAGE = Page("Leaders", "leaders", "campaign", SECTIONS)
