"""RPIs as a whole: whether calls are relayed, their shapes, two models, and whether meetings follow."""

from functools import partial

from calltide.report import charts
from calltide.report.blocks import (
    Blocks,
    Chart,
    Charts,
    Page,
    findings,
    heading,
    lead,
    listing,
    pictures,
    tables,
)
from calltide.report.charts import BLUE, GREY, ORANGE
from calltide.report.pages import relays
from calltide.report.results import Results
from calltide.report.wording import words


def opening(results: Results) -> Blocks:
    keys = [
        "relay_verdict",
        "relay_fade",
        "shared_activity",
        "rpis",
        "group_messages",
        "percolation",
        "colocation",
        "services",
    ]
    yield lead(*findings(results, "propagation", *keys))


def topology_chart(results: Results) -> Chart:
    rows = results.rows("from rpi_topologies order by topology = 'other', n_rpis desc, topology")
    shapes = rows.frame
    labels = {"orientation": "h", "text": [f"{share:.0%}" for share in shapes.share], **charts.LABELS_ABOVE}
    return Chart(
        "Topologies",
        "In a star one person reaches all the others.",
        rows,
        charts.figure(
            [charts.bars(shapes.n_rpis, map(words, shapes.topology), **labels)],
            {**charts.count_axis("RPIs", shapes.n_rpis), "range": [0, 1.2 * max([1, *shapes.n_rpis])]},
            charts.names_axis(autorange="reversed"),
        ),
    )


def duration_chart(results: Results) -> Chart:
    rows = results.rows("""
        select low as low_s, high as high_s, n_rpis
        from rpi_distributions
        where measure = 'duration_s' and low > 0
        order by low
    """)
    bins = rows.frame
    return Chart(
        "How long they last",
        "From the first start to the last end.",
        rows,
        charts.figure(
            [charts.steps(bins.low_s, bins.high_s, bins.n_rpis)],
            charts.seconds_axis("Duration", [*bins.low_s, *bins.high_s]),
            charts.count_axis("RPIs", bins.n_rpis),
        ),
    )


def daily_chart(results: Results) -> Chart:
    day = "day" if results.has_dates else "day_number"
    rows = results.rows(
        f"select {day} as day, n_rpis, n_led from rpi_days qualify sum(n_rpis) over () > 0 order by day"
    )
    days = rows.frame
    return Chart(
        "RPIs by day",
        "A leader reaches most members directly.",
        rows,
        charts.figure(
            [
                charts.bars(days.day, days.n_led, "With a leader", ORANGE),
                charts.bars(days.day, days.n_rpis - days.n_led, "Without"),
            ],
            charts.day_axis(days.day) if results.has_dates else charts.count_axis("Day of the log", days.day),
            charts.count_axis("RPIs", days.n_rpis),
            barmode="stack",
            bargap=0,
            barcornerradius=0,
        ),
    )


def size_chart(title: str, caption: str, sql: str, results: Results) -> Chart:
    rows = results.rows(sql)
    seen, expected = rows.frame.query("observed > 0"), rows.frame.query("expected >= 0.1")
    return Chart(
        title,
        caption,
        rows,
        charts.figure(
            [
                charts.dots(seen.n_subscribers, seen.observed, "This log"),
                charts.line(expected.n_subscribers, expected.expected, "Model", ORANGE),
            ],
            charts.log_axis("Members", [*seen.n_subscribers, *expected.n_subscribers]),
            charts.log_axis("RPIs", [*seen.observed, *expected.expected]),
        ),
    )


TREE_SIZES = """
    select n_subscribers, sum(observed) as observed, sum(expected) as expected
    from tree_model_sizes
    where exists (from internal.largest_rpis)
    group by n_subscribers
    order by n_subscribers
"""


def shape_chart(results: Results) -> Chart:
    rows = results.rows("""
        select topology, sum(observed) as observed, sum(expected) as expected
        from tree_model_sizes
        where exists (from internal.largest_rpis)
        group by topology
        order by topology = 'other', observed desc, topology
    """)
    shapes = rows.frame
    names = list(map(words, shapes.topology))
    return Chart(
        "Shapes against the tree model",
        "RPIs of up to 50 members.",
        rows,
        charts.figure(
            [
                charts.bars(shapes.observed, names, "This log", orientation="h"),
                charts.bars(shapes.expected, names, "Model", ORANGE, orientation="h"),
            ],
            charts.count_axis("RPIs", shapes.observed),
            charts.names_axis(autorange="reversed"),
        ),
    )


def meeting_chart(results: Results) -> Chart:
    rows = results.rows("from colocation")
    shares = [*rows.frame.observed, *rows.frame.expected]
    return Chart(
        "Pairs next seen in one cell",
        "A member and whoever reached them, who were apart when their RPI ended.",
        rows,
        charts.panels(["After their RPI", "At that hour on other days"], {"": (shares, ".1%")}, [BLUE, GREY]),
    )


def meetings(results: Results) -> Blocks:
    reason = results.one("select reason from colocation")["reason"]
    yield heading(
        "Co-location", f"Not tested. {reason}" if reason else "Do the members of an RPI go on to meet?"
    )
    if not reason:
        yield Charts([meeting_chart(results)])


SECTIONS = [
    opening,
    *relays.SECTIONS,
    pictures(topology_chart, duration_chart, daily_chart, title="What the RPIs look like"),
    pictures(
        partial(
            size_chart,
            "Sizes against the tree model",
            "Each member reaches a random number of others.",
            TREE_SIZES,
        ),
        shape_chart,
        partial(
            size_chart,
            "Sizes against the call-sequence model",
            "A few leaders call several people in quick succession.",
            "from sequence_model_sizes order by n_subscribers",
        ),
        title="Two generative models",
        about="Each is fitted to this log. Where it matches, its simple mechanism can explain the RPIs.",
    ),
    meetings,
    tables(
        listing(
            "Tests against shuffled days",
            "An excess shows that people are active together. It shows when a log is played backwards too.",
            "from propagation_tests",
        ),
        listing(
            "The largest RPIs",
            "Up to 500. Each links to its tree and its timeline.",
            """
            select * replace (
                if(has_real_dates(), null, day_number) as day_number,
                if(has_real_dates(), started_at, null) as started_at
            )
            from internal.largest_rpis
            order by n_subscribers desc, rpi_id
            """,
        ),
        listing(
            "The most prompted RPIs",
            "Each relay counts for the share of relays at its lag that are more than coincidence.",
            """
            select rpi_id, n_subscribers, n_relays, n_prompted, prompted_share
            from rpi_prompts
            where n_prompted > 0
            order by n_prompted desc, rpi_id
            """,
        ),
        listing(
            "Service numbers",
            "These are left out of RPIs, since they would join everybody into one tree.",
            "from service_numbers order by calls_per_day desc, subscriber_id",
        ),
    ),
]
PAGE = Page("Propagation", "propagation", "hub", SECTIONS)
