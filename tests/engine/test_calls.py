"""From parsed rows to calls."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import calltide
from tests.engine.logs import START, write_log

ROWS = st.lists(
    st.tuples(
        st.sampled_from(["b", "a", "10", "9"]),
        st.sampled_from(["b", "a", "10", "9"]),
        st.sampled_from([0, 1, 71_999, 72_000]).map(lambda seconds: START + timedelta(seconds=seconds)),
        st.sampled_from([None, 0, 20, 45]),
    ),
    max_size=30,
)


def plain_calls(rows):
    durations = {}
    for caller, callee, start, duration in rows:
        if caller != callee and duration != 0:
            durations.setdefault((start, caller, callee), set()).add(duration)
    return [
        (caller, callee, start, duration, (start - timedelta(hours=4)).date())
        for (start, caller, callee), known in sorted(durations.items())
        for duration in sorted(known - {None}) or [None]
    ]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(ROWS)
def test_calls_equal_a_plain_reading(build, rows):
    rows = [("a", "z", START, 1), *rows]
    con = build(rows, only=["calls"])
    calls = con.execute("""
        select a.number, b.number, started_at, duration_s, day
        from calls join subscribers a on a.subscriber_id = caller_id
        join subscribers b on b.subscriber_id = callee_id
        order by call_id
    """).fetchall()
    assert calls == plain_calls(rows)
    assert con.execute("select count(distinct line) from excluded_rows").fetchall() == [
        (len(rows) - len(calls),)
    ]


def test_an_unset_clock_is_excluded_but_a_long_log_is_not(build):
    yearly = [("a", "b", datetime(year, 1, 5, 12), 5) for year in range(2000, 2024)]
    con = build([("a", "b", "1980-01-06 12:00", 5), *yearly], only=["calls"])
    assert con.execute("select reason from excluded_rows").fetchall() == [("unset clock",)]


def test_a_failed_day_is_missing_but_a_closed_weekend_is_not(build):
    days = [day for day in range(28) if day % 7 < 5 and day != 16]
    rows = [("a", "b", START + timedelta(days=day, minutes=n), 5) for day in days for n in range(20)]
    missing = build(rows, only=["days"]).execute(
        "select day from days where is_missing and day > '2024-05-12'"
    )
    assert missing.fetchall() == [(date(2024, 5, 22),)]


@pytest.mark.parametrize(("step", "tick"), [(60, 60), (7, 1), (0.25, 0.001)])
def test_the_clock_tick_is_found(build, step, tick):
    rows = [("a", "b", START + timedelta(seconds=step * n), 5) for n in range(9)]
    assert build(rows, only=["clock"]).execute("from clock").fetchall() == [(tick,)]


@pytest.mark.parametrize(
    ("options", "hour"), [({}, 12), ({"timezone": "UTC"}, 4), ({"day_start_hour": 7}, 7)]
)
def test_unix_times_are_cut_in_the_quietest_stretch(tmp_path, build, options, hour):
    busy = [h for h in range(72) if not 8 <= h % 24 < 16]
    log = write_log(tmp_path / "log.csv", [("a", "b", 1714953600 + h * 3600 + 1800, 5) for h in busy])
    assert build(log, only=["calls"], **options).execute(
        "select day_start_hour from settings"
    ).fetchall() == [(hour,)]


@pytest.mark.parametrize(
    ("calls", "cause"), [([("a", "a", START, 5)], "call to oneself: 1"), ([], "it has no rows")]
)
def test_a_log_with_no_usable_call_is_refused_and_leaves_nothing(tmp_path, calls, cause):
    log = write_log(tmp_path / "log.csv", calls)
    with pytest.raises(calltide.CalltideError, match=rf"no usable call \({cause}\)"):
        calltide.build(log, tmp_path / "calls.duckdb", only="calls")
    assert list(tmp_path.iterdir()) == [log]


def test_a_log_that_does_not_tell_its_kind_can_be_called_texts(build):
    con = build([("a", "b", "2024-05-06 10:00", None)], only="calls", kinds="texts")
    assert "kept 1 text " in con.execute("select opening from internal.closing_counts").fetchone()[0]
