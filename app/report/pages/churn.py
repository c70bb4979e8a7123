"""How well churn is predicted, what RPIs add, and who is at risk."""

from calltide.report import charts
from calltide.report.blocks import Blocks, Chart, Page, findings, lead, listing, pictures, tables
from calltide.report.charts import BLUE, GREY
from calltide.report.results import Results
from calltide.report.wording import words

FEATURE_SETS = {
    "recency": ("Recency", GREY),
    "usage": ("+ usage", charts.GREEN),
    "network": ("+ contacts", charts.ORANGE),
    "rpi": ("+ RPIs", BLUE),
}
METRICS = {"auc": BLUE, "average_precision": charts.PURPLE}


def opening(results: Results) -> Blocks:
    yield lead(*findings(results, "churn"))


def lift_chart(results: Results) -> Chart:
    rows = results.rows("from churn_lift order by feature_set, top_share")
    curves = rows.frame
    traces = [
        charts.line(curve.top_share, curve.lift, *look, "solid" if name == "rpi" else "dot")
        for name, look in FEATURE_SETS.items()
        for curve in [curves[curves.feature_set == name]]
    ]
    return Chart(
        "Lift",
        "How much more often the highest scores churned than everybody did.",
        rows,
        charts.figure(
            traces,
            charts.share_axis("Share of subscribers, from the highest score", range=[0, 0.5]),
            charts.axis("Lift", rangemode="tozero", ticksuffix="×"),
            shapes=[charts.rule(y=1)],
            hovermode="x unified",
        ),
    )


def calibration_chart(results: Results) -> Chart:
    rows = results.rows("from churn_calibration where feature_set = 'rpi' order by bin")
    bands = rows.frame
    interval = charts.whiskers(bands.churned_share, bands.churned_low, bands.churned_high)
    top = max([0, *bands.mean_score, *bands.churned_high])
    return Chart(
        "Calibration",
        "Scores can be read as probabilities where the 95% intervals cross the diagonal.",
        rows,
        charts.figure(
            [
                charts.dots(
                    bands.mean_score, bands.churned_share, "The full model", size=8, error_y=interval
                ),
                charts.line([0, top], [0, top], "Perfect", GREY, "dash"),
            ],
            charts.share_axis("Predicted to churn"),
            charts.share_axis("Churned"),
        ),
    )


def gain_chart(results: Results) -> Chart:
    rows = results.rows("""
        select feature_set, baseline, metric, gain, gain_low, gain_high
        from churn_gains
        join churn_metrics using (feature_set)
        where metric in ('auc', 'average_precision')
        order by position, metric
    """)
    traces = [
        charts.dots(
            [FEATURE_SETS[name][0] for name in gains.feature_set],
            gains.gain,
            words(metric),
            colour,
            9,
            error_y=charts.whiskers(gains.gain, gains.gain_low, gains.gain_high),
        )
        for metric, gains, colour in charts.series(rows.frame, "metric", METRICS)
    ]
    return Chart(
        "What RPIs add",
        "Each step's gain over the one before. A 95% interval that covers zero shows no gain.",
        rows,
        charts.figure(
            traces,
            charts.names_axis("Features added"),
            charts.axis("Gain", hoverformat="+.3f"),
            shapes=[charts.rule(y=0)],
            scattermode="group",
            scattergap=0.7,
        ),
    )


def feature_chart(results: Results) -> Chart:
    rows = results.rows("from churn_feature_stats order by balanced_error, feature limit 10")
    features = rows.frame
    traces = [
        charts.bars(group.balanced_error, map(words, group.feature), *look, orientation="h")
        for name, look in FEATURE_SETS.items()
        for group in [features[features.feature_set == name]]
    ]
    return Chart(
        "The ten most telling features",
        "Each used alone, with one threshold. Shorter is better: guessing errs 50% of the time.",
        rows,
        charts.figure(
            traces,
            charts.share_axis("Class-balanced error", range=[0, 0.5]),
            charts.names_axis(
                autorange="reversed", categoryarray=list(map(words, features.feature)), dtick=1
            ),
            barmode="overlay",
        ),
    )


SECTIONS = [
    opening,
    pictures(lift_chart, calibration_chart, gain_chart, feature_chart, per_row=2),
    tables(
        listing(
            "Who is most likely to churn",
            "As of the end of the log. The score is a probability, and the reasons are what raises it most.",
            """
            select subscriber_id, number, score, reasons
            from churn_scores
            join subscribers using (subscriber_id)
            order by score desc, subscriber_id
            """,
        ),
        listing(
            "The models compared",
            "At a test cut-off that no model was fitted on. Each feature set includes those above it.",
            """
            select
                feature_set, auc, auc_low, auc_high, average_precision, lift_top_10pct, n_people, n_churners
            from churn_metrics
            order by position
            """,
        ),
        listing(
            "Churners and others, feature by feature",
            "The most telling feature comes first.",
            "select * exclude (n_people) from churn_feature_stats order by balanced_error, feature",
        ),
    ),
]
PAGE = Page("Churn", "churn", "person_remove", SECTIONS)
