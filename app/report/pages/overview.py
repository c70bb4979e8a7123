"""What was read, and the headline of each subject."""

from contextlib import suppress

from calltide.report import charts
from calltide.report.blocks import (
    Blocks,
    Chart,
    Page,
    findings,
    lead,
    listing,
    pictures,
    summary,
    tiles,
)
from calltide.report.results import NotBuiltError, Results
from calltide.report.wording import count, date

# Each headline's subject, and the positions among its findings to take it from, best first.
HEADLINES = {
    "Bursts": ("burst", [1]),
    "Calling models": ("model", [2, 3, 6]),
    "Unusual callers": ("burst", [4]),
    "Propagation": ("propagation", [2, 1]),
    "Leaders": ("propagation", [5, 4]),
    "Churn": ("churn", [1]),
}


def opening(results: Results) -> Blocks:
    log = results.one("""
        select
            sum(n_calls)::bigint as n_calls, count(*) as n_days, min(day) as first, max(day) as last,
            (select count(*) from subscribers) as n_subscribers
        from days
    """)
    when = f"over {log['n_days']:,} days, from {date(log['first'])} to" if log["n_days"] > 1 else "on"
    yield lead(
        f"The log holds {count(log['n_calls'], 'call')} among {count(log['n_subscribers'], 'subscriber')}"
        f" {when} {date(log['last'])}."
    )


def headlines(results: Results) -> Blocks:
    sentences = {}
    for title, (subject, positions) in HEADLINES.items():
        with suppress(NotBuiltError):
            if found := findings(results, subject, *positions):
                sentences[title] = found[0]
    yield tiles(sentences, "sentences")


def daily_chart(results: Results) -> Chart:
    rows = results.rows("select day, n_calls, is_missing from days order by day")
    days, missing = rows.frame, rows.frame.query("is_missing")
    return Chart(
        "Calls by day",
        f"A day starts at {results.settings['day_start_hour']:02}:00.",
        rows,
        charts.figure(
            [
                charts.bars(days.day, days.n_calls),
                charts.dots(
                    missing.day, missing.n_calls, "Logging seems to have failed", charts.RED, cliponaxis=False
                ),
            ],
            charts.day_axis(days.day),
            charts.count_axis("Calls", days.n_calls),
        ),
    )


def weekly_chart(results: Results) -> Chart:
    rows = results.rows("""
        select
            isodow(day + (hour < day_start_hour)::integer) as weekday,
            hour,
            sum(n_calls)::bigint as n_calls
        from call_volume, settings
        group by all
        order by all
    """)
    return Chart("Calls by hour of the week", "Over the whole log.", rows, charts.week_figure(rows.frame))


QUALITY = listing(
    "Data quality",
    "What became of the input. Each row that was not kept is in excluded_rows, with its line.",
    "select topic, detail, value, n as count from data_quality",
)
SETTINGS = listing(
    "Settings",
    "To change one, build again with --set NAME=VALUE.",
    """
    select setting, regexp_replace(value, '\\.0$', '') as value, comment as meaning
    from (select coalesce(columns(*)::varchar, 'none') from settings)
    unpivot (value for setting in (columns(*)))
    join duckdb_columns() on table_name = 'settings' and schema_name = 'main' and column_name = setting
    order by column_index
    """,
)
PAGE = Page(
    "Overview",
    "overview",
    "dashboard",
    [
        opening,
        headlines,
        pictures(daily_chart, weekly_chart),
        summary("The input and the settings", "reading"),
        QUALITY,
        SETTINGS,
    ],
)
