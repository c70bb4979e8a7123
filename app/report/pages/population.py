"""The burst paper's figures 2, 6E and 7 on this log, the models compared, and superposition."""

from functools import partial

import numpy as np

from calltide.report import charts
from calltide.report.blocks import Blocks, Chart, Page, findings, lead, listing, pictures, summary, tables
from calltide.report.charts import BLUE, GREY, ORANGE
from calltide.report.results import Results
from calltide.report.wording import words

PAPER_TESTS = {"h1_h2": "H1 and H2", "h3_h4": "H3 and H4", "all_four": "All four", "area": "Area test"}
FIGURE_7 = {"B": "t_p", "C": "lambda_b", "D": "lambda_n", "E": "p_bn", "F": "p_nb"}
VERDICTS = {False: ("Pass", BLUE), True: ("Fail", ORANGE)}
TAILS = {
    "power_law": "and a power law fits better than an exponential",
    "undecided": "but an exponential fits as well as a power law",
    "exponential": "but an exponential fits better than a power law",
}
DIFFERENCES = {True: " The groups differ.", False: " The groups do not clearly differ.", None: ""}
RATES = {"lambda_b": "Burst rate λ (an hour)", "lambda_n": "Normal rate λ (an hour)"}


def opening(results: Results) -> Blocks:
    yield lead(*findings(results, "burst", "burst_share", "superposition", "caller_classes"))


def threshold_name(scale: str, threshold: float) -> str:
    return f"{threshold:,g} s" if scale == "fixed" else f"q = {threshold:g}"


def run_length_chart(scale: str, caption: str, results: Results) -> Chart:
    rows = results.rows(
        """
        select threshold, length, n_runs, share
        from run_lengths
        where run = 'e_h' and scale = $scale and n_runs > 0
        order by threshold, length
        """,
        scale=scale,
    )
    runs = rows.frame
    traces = [
        charts.dots(group.length, group.share, threshold_name(scale, threshold), colour, 5)
        for threshold, group, colour in charts.series(runs, "threshold")
    ]
    slopes = results.one("from paper_comparison where key = $scale", scale=scale)
    start = max(runs.length[runs.share >= 0.02], default=1)
    shares = np.array([0.1, runs.share.min()])
    lengths = start * (shares / 0.1) ** (-1 / slopes["paper"])
    traces.append(charts.line(lengths, shares, "", GREY, "dash", hoverinfo="skip"))
    x, y = (
        charts.log_axis("High-activity calls in a row", runs.length),
        charts.log_axis("Share of runs", runs.share),
    )
    caption += f" The paper's exponent is {slopes['paper']} (dashed)."
    if slopes["this_log"] and slopes["verdict"]:
        caption += f" That of Weibull callers here is {slopes['this_log']:.1f}, {TAILS[slopes['verdict']]}."
    return Chart(f"Runs, {scale} thresholds", caption, rows, charts.figure(traces, x, y, 320))


def size_chart(results: Results) -> Chart:
    rows = results.rows("""
        select n_calls, count(*) as n_bursts
        from bursts
        semi join (from subscribers where is_fully_logged) using (subscriber_id)
        group by n_calls
        order by n_calls
    """)
    sizes = rows.frame
    return Chart(
        "Bursts by size",
        "At this file's own threshold, for all fully logged subscribers.",
        rows,
        charts.figure(
            [charts.dots(sizes.n_calls, sizes.n_bursts)],
            charts.log_axis(f"{results.nouns} in the burst", sizes.n_calls),
            charts.log_axis("Bursts", sizes.n_bursts),
            height=320,
        ),
    )


def mean_gap_chart(results: Results) -> Chart:
    rows = results.rows("select low_s, high_s, n_people from mean_gap_bins order by low_s")
    bins = rows.frame
    return Chart(
        "Mean gap between calls",
        "Figure 2C. Within days, among subscribers with enough gaps.",
        rows,
        charts.figure(
            [charts.steps(bins.low_s, bins.high_s, bins.n_people)],
            charts.seconds_axis("Mean gap", [*bins.low_s, *bins.high_s]),
            charts.count_axis("Subscribers", bins.n_people),
            height=320,
        ),
    )


def memoryless_chart(results: Results) -> Chart:
    rows = results.rows("""
        select length, n_runs, n_memoryless
        from run_lengths
        where run = 'e_h' and scale = 'scaled' and threshold = 1
        order by length
    """)
    seen, expected = rows.frame.query("n_runs > 0"), rows.frame.query("n_memoryless >= 0.1")
    return Chart(
        "Runs against memoryless callers",
        "At q = 1. Points above the line are runs that differences between people do not explain.",
        rows,
        charts.figure(
            [
                charts.dots(seen.length, seen.n_runs, "This log"),
                charts.line(expected.length, expected.n_memoryless, "Memoryless callers who differ", ORANGE),
            ],
            charts.log_axis("High-activity calls in a row", seen.length),
            charts.log_axis("Runs", [*seen.n_runs, *expected.n_memoryless]),
        ),
    )


def long_run_chart(results: Results) -> Chart:
    rows = results.rows("from superposition order by scale, threshold")
    runs = rows.frame
    names = list(map(threshold_name, runs.scale, runs.threshold))
    return Chart(
        "Long runs at each threshold",
        "A long run is one that about 1% of memoryless runs reach.",
        rows,
        charts.figure(
            [
                charts.bars(names, runs.n_long, "This log"),
                charts.bars(names, runs.n_memoryless, "Memoryless callers who differ", ORANGE),
            ],
            charts.names_axis("Threshold"),
            charts.count_axis("Long runs", runs.n_long),
        ),
    )


def comparison_chart(results: Results) -> Chart:
    rows = results.rows("""
        select model, not_rejected_share, median_area, median_held_out_gain
        from model_comparison
        where n_tested > 0
        order by list_position(['threshold', 'likelihood', 'best', 'context'], model)
    """)
    models = rows.frame
    measures = {
        "Not rejected": (models.not_rejected_share, ".0%"),
        "Median area (less is closer)": (models.median_area, ".3f"),
        "Held-out gain over Weibull (nats per gap)": (models.median_held_out_gain, "+.3f"),
    }
    colours = [charts.MODEL_COLOURS.get(model, charts.GOLD) for model in models.model]
    return Chart(
        "Three measures of fit",
        "A pass rate alone does not rank models: one that fits loosely can be hard to reject.",
        rows,
        charts.panels(list(models.model), measures, colours),
    )


def pass_chart(results: Results) -> Chart:
    rows = results.rows(
        "from paper_comparison where list_contains($keys, key) and this_log is not null order by position",
        keys=list(PAPER_TESTS),
    )
    tests, names = rows.frame, rows.frame.key.map(PAPER_TESTS)
    labels = {"texttemplate": "%{y:.0%}", **charts.LABELS_ABOVE}
    return Chart(
        "Weibull callers who pass each test",
        "H1 and H2: runs are geometric. H3 and H4: gaps are exponential. Short records pass more easily.",
        rows,
        charts.figure(
            [
                charts.bars(names, tests.this_log / 100, "This log", **labels),
                charts.bars(names, tests.paper / 100, "Paper", GREY, **labels),
            ],
            charts.names_axis(),
            charts.share_axis("Not rejected", range=[0, 1.1]),
        ),
    )


def residual_chart(results: Results) -> Chart:
    rows = results.rows("from threshold_log_residuals order by gap_s, log_residual")
    bins = rows.frame
    grid = bins.assign(step=(10 * bins.log_residual).round()).pivot(
        index="step", columns="gap_s", values="share"
    )
    grid = grid.reindex(range(-20, 21)).fillna(0)
    heat = {
        "z": grid.to_numpy().tolist(),
        "colorscale": charts.HEAT,
        "zmin": 0,
        "zmax": 0.4,
        "colorbar": charts.colour_bar("Callers", tickformat=".0%"),
        "hovertemplate": "%{z:.1%} of callers<extra></extra>",
    }
    means = bins.drop_duplicates("gap_s")
    return Chart(
        "Where the model errs",
        "Figure 6E. Above 0 the model has too many gaps that long, and below 0 too few.",
        rows,
        charts.figure(
            [
                charts.trace("heatmap", grid.columns, grid.index / 10, "", heat),
                charts.line(means.gap_s, means.mean_log_residual, "Mean", ORANGE),
            ],
            charts.seconds_axis("Gap", bins.gap_s),
            charts.axis("ln(model / data)", range=[-2, 2]),
        ),
    )


BINS = """
    select model, is_rejected, low, high, n_people
    from parameter_bins
    where parameter = $parameter and model = (select max(model) from parameter_bins)
    order by low, is_rejected
"""


def p_value_chart(results: Results) -> Chart:
    rows = results.rows(BINS, parameter="p_value")
    people = rows.frame.groupby("high").n_people.sum()
    return Chart(
        "p-values of the area test",
        f"Figure 7A, for the {''.join(rows.frame.model[:1])} model.",
        rows,
        charts.figure(
            [
                charts.line([0, *people.index], [0, *people.cumsum() / people.sum()], "This log"),
                charts.line([0, 1], [0, 1], "If the model is true", GREY, "dash"),
            ],
            charts.axis("p-value", range=[0, 1]),
            charts.share_axis("Callers with at most this"),
            height=240,
        ),
    )


def parameter_chart(parameter: str, panel: str, results: Results) -> Chart:
    rows = results.rows(BINS, parameter=parameter)
    title, unit = RATES.get(parameter, words(parameter)), 3600 if parameter in RATES else 1
    bins = rows.frame.assign(low=unit * rows.frame.low, high=unit * rows.frame.high)
    traces = [
        charts.steps(group.low, group.high, group.n_people / group.n_people.sum(), *VERDICTS[is_rejected])
        for is_rejected, group in bins.groupby("is_rejected")
    ]
    is_probability = parameter.startswith("p_")
    x = (
        charts.axis(title, range=[0, 1])
        if is_probability
        else charts.log_axis(title, [*bins.low, *bins.high])
    )
    figure = charts.figure(traces, x, charts.share_axis("Share of the group"), height=240)
    is_different = results.one(
        "select is_different from parameter_comparison where parameter = $parameter order by model desc",
        parameter=parameter,
    ).get("is_different")
    caption = f"Figure 7{panel}.{DIFFERENCES[is_different]}"
    return Chart(words(parameter).partition(" (")[0], caption, rows, figure)


SECTIONS = [
    opening,
    pictures(size_chart, mean_gap_chart),
    pictures(
        partial(run_length_chart, "fixed", "Figure 2A."),
        partial(run_length_chart, "scaled", "Figure 2B, at q mean gaps."),
    ),
    pictures(
        memoryless_chart,
        long_run_chart,
        title="Superposition",
        about="Can people with no memory, who only differ from each other, add up to the long bursts seen?",
    ),
    summary("The models compared", "model"),
    pictures(comparison_chart),
    summary("The paper's threshold model", "threshold"),
    pictures(pass_chart, residual_chart),
    pictures(
        p_value_chart,
        *(partial(parameter_chart, parameter, panel) for panel, parameter in FIGURE_7.items()),
        title="Who passes the area test",
        about="In the paper, those who pass and those who fail differ only in the transition probabilities.",
    ),
    tables(
        listing(
            "Beside the paper",
            "Weibull callers only, as in the paper. Its 73,339 each made about a thousand calls or more.",
            "select * exclude (position, key) from paper_comparison order by position",
        ),
        listing(
            "Models",
            "Among the subscribers whom each was fitted to.",
            "select * exclude (n_not_rejected) from model_comparison order by median_held_out_gain",
        ),
    ),
]
PAGE = Page("Population", "population", "groups", SECTIONS)
