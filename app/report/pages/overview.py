"""What was read, and the headline of each subject."""

from calltide.report import charts
from calltide.report.blocks import (
    Blocks,
    Chart,
    Page,
    bullets,
    findings,
    heading,
    lead,
    listing,
    pictures,
    tiles,
)
from calltide.report.results import Results
from calltide.report.wording import count, date


def opening(results: Results) -> Blocks:
    log = results.one("""
        select
            n_rows, n_calls, n_numbers, noun, is_dated,
            (select count(*) from subscribers where is_fully_logged) as n_subscribers, ends.*
        from internal.closing_counts,
            (select count(*) as n_days, min(day) as first, max(day) as last from days) as ends
    """)
    who = count(log["n_subscribers"], "subscriber")
    if outsiders := log["n_numbers"] - log["n_subscribers"]:
        who += f" and {count(outsiders, 'outsider')}"
    when = f"over {count(log['n_days'], 'day')}"
    if log["is_dated"]:
        when = (
            f"{when}, from {date(log['first'])} to {date(log['last'])}"
            if log["n_days"] > 1
            else f"on {date(log['last'])}"
        )
    left_out = log["n_rows"] - log["n_calls"]
    yield lead(
        f"The log holds {count(log['n_calls'], log['noun'])} among {who} {when}."
        + f" Left out: {count(left_out, 'row')} of {log['n_rows']:,}." * bool(left_out)
    )
    yield tiles(results.rows("select topic, finding from headlines order by position").pairs(), "sentences")


def notes(results: Results) -> Blocks:
    yield heading("The input and the settings")
    yield bullets(findings(results, "reading") + findings(results, "coverage"))


def methods(results: Results) -> Blocks:
    yield heading("Methods, for a paper", results.methods)


def daily_chart(results: Results) -> Chart:
    day = "day" if results.has_dates else "day_number(day)"
    rows = results.rows(f"select {day} as day, n_calls, is_missing from days order by day")
    days, missing = rows.frame, rows.frame.query("is_missing")
    return Chart(
        f"{results.nouns} by day",
        f"A day starts at {results.settings['day_start_hour']:02}:00.",
        rows,
        charts.figure(
            [
                charts.bars(days.day, days.n_calls),
                charts.dots(
                    missing.day, missing.n_calls, "Logging seems to have failed", charts.RED, cliponaxis=False
                ),
            ],
            charts.day_axis(days.day) if results.has_dates else charts.axis("Day of the log", showgrid=False),
            charts.count_axis(results.nouns, days.n_calls),
        ),
    )


def hourly_chart(results: Results) -> Chart:
    rows = results.rows(
        "select hour, sum(n_calls)::bigint as n_calls from call_volume group by hour order by hour"
    )
    hours = rows.frame
    figure = charts.figure(
        [charts.bars(hours.hour, hours.n_calls)],
        charts.axis("Hour on the log's clock", dtick=3, showgrid=False),
        charts.count_axis(results.nouns, hours.n_calls),
    )
    return Chart(f"{results.nouns} by hour", "Over the whole log.", rows, figure)


def weekly_chart(results: Results) -> Chart:
    if not results.has_dates:
        return hourly_chart(results)
    rows = results.rows("""
        select
            isodow(day + (hour < day_start_hour)::integer) as weekday,
            hour,
            sum(n_calls)::bigint as n_calls
        from call_volume, settings
        group by all
        order by all
    """)
    figure = charts.week_figure(rows.frame)
    return Chart(f"{results.nouns} by hour of the week", "Over the whole log.", rows, figure)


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
    [opening, pictures(daily_chart, weekly_chart), notes, QUALITY, SETTINGS, methods],
)
