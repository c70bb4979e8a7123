"""Each subscriber's clock, messages to several people, and fits that the clock or the data cannot bear."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from calltide.udf.hmm.likelihood import fit_likelihood
from tests.hmm import oracle
from tests.support import shared_path

TICKS = [1e-6, 1e-3, 0.1, 1, 15, 60, 600, 3600, 86_400]
MODEL_TICKS = [1, 10, 60, 300, 600, 3600, 86_400]
PER_CLOCK = 16


def log_of(times_us):
    """Each caller's times, in microseconds since a midnight. No call repeats the callee of the one before."""
    callers = np.repeat(list(times_us), [len(times) for times in times_us.values()])
    starts = np.datetime64("2024-01-01", "us") + np.concatenate(list(times_us.values())).astype(
        "timedelta64[us]"
    )
    return pa.table(
        {"caller": callers, "callee": [f"n{i % 97}" for i in range(len(callers))], "start": starts}
    )


def floored(seconds, tick):
    return (np.asarray(seconds) * 1e6).astype(np.int64) // round(tick * 1e6) * round(tick * 1e6)


def fetch(con, sql):
    return con.execute(sql).fetchall()


def test_each_subscriber_has_their_own_tick_whatever_a_few_stray_rows_say(build):
    rng = np.random.default_rng(0)
    times = {str(tick): floored(rng.uniform(0, 200 * 86_400, 100), tick) for tick in TICKS}
    for own in times.values():
        own[:3] += 1_234_567
    times["two clocks"] = np.concatenate(
        [floored(rng.uniform(0, 1e6, n), tick) for n, tick in [(30, 60), (70, 1)]]
    )
    times["alarm"] = floored(np.append(rng.uniform(0, 40 * 86_400, 100), 86_400 * np.arange(40) + 28_800), 1)
    con = build(log_of(times), only="subscriber_clocks", subscribers="all")
    found = dict(fetch(con, "select number, tick_s from subscriber_clocks natural join subscribers"))
    assert found == {str(tick): tick for tick in TICKS} | {"two clocks": 60, "alarm": 1}


@pytest.mark.parametrize("tick", [60, 600])
def test_a_stray_second_moves_neither_the_log_s_clock_nor_a_light_caller_s(build, tick):
    times = floored(np.random.default_rng(0).uniform(0, 3 * 86_400, 200), tick)
    log = log_of({"heavy": times[3:], "light": times[:3] + [0, 0, 1_000_000]})
    con = build(log, only="subscriber_clocks", subscribers="all")
    assert (
        fetch(con, "from clock") == fetch(con, "select distinct tick_s from subscriber_clocks") == [(tick,)]
    )


def test_a_message_to_several_people_counts_once(build):
    rows = [("a", f"n{n}", f"2024-05-21 {hour}:00:00", None) for hour in (12, 15, 18) for n in range(5)]
    rows += [("b", f"n{n}", "2024-05-21 12:00:00", 5) for n in range(3)]
    con = build(rows, only="bursts,caller_profiles,call_labels")
    assert fetch(con, "select gap_s from gaps order by 1") == [(0,), (0,), (10_800,), (10_800,)]
    assert fetch(con, "select number, n_calls from bursts natural join subscribers") == [("b", 3)]
    [(a, *profile)] = fetch(
        con, "select subscriber_id, n_outgoing, active_days from caller_profiles where n_outgoing > 3"
    )
    assert profile == [15, 1] and len(fetch(con, f"from call_labels({a}, 500)")) == 3


def test_rows_that_share_a_minute_are_not_one_message(build):
    seconds = np.repeat(np.random.default_rng(0).choice(80_000, 30, replace=False) + 14_400, 2)
    con = build(
        log_of({"seconds": floored(seconds, 1), "minutes": floored(seconds, 60)}),
        only="gaps",
        subscribers="all",
    )
    found = dict(fetch(con, "select number, count(*) from gaps natural join subscribers group by 1"))
    assert found == {"seconds": 29, "minutes": 59}


def test_company_mail_is_counted_by_sendings(build):
    log = shared_path("data/manufacturing_email/ia-radoslaw-email.edges")
    assert fetch(build(log, only="bursts", start="4"), "select count(*) from bursts") == [(9572,)]


def two_state_times(rng):
    """Forty days that start at about five in the morning, and are short enough to end before four."""
    days = [oracle.simulate(rng, oracle.TWO_STATES, [10], 1e-3)[0] for _ in range(40)]
    return np.concatenate(
        [86_400 * n + rng.uniform(18_000, 21_600) + np.cumsum([0, *day]) for n, day in enumerate(days)]
    )


def test_two_state_callers_on_any_clock_are_rejected_at_the_level_or_get_a_reason(build):
    rng = np.random.default_rng(0)
    times = {
        f"{tick}-n{i}": floored(two_state_times(rng), tick) for tick in MODEL_TICKS for i in range(PER_CLOCK)
    }
    for i in range(PER_CLOCK):
        own = two_state_times(rng)
        times[f"mixed-{i}"] = np.concatenate((floored(own[:110], 60), floored(own[110:], 1)))
        times[f"stray-{i}"] = floored(two_state_times(rng), 60) + 1_000_000 * (np.arange(440) == 7)
    con = build(
        log_of(times),
        only="model_tests",
        subscribers="all",
        models="likelihood,best",
        replicas=99,
        alpha=0.05,
    )
    rows = fetch(
        con,
        """
        select split_part(number, '-', 1), count(p_value), count_if(is_rejected),
            count(reason) filter (p_value is null)
        from model_tests natural join subscribers group by 1, model
        """,
    )
    assert len(rows) == 2 * (len(MODEL_TICKS) + 2)
    for clock, n_tested, n_rejected, n_reasons in rows:
        assert n_tested + n_reasons == PER_CLOCK and (n_rejected or 0) <= stats.binom.ppf(
            0.999, PER_CLOCK, 0.05
        )
        assert n_tested == {"3600": 0, "86400": 0, "300": n_tested, "600": n_tested}.get(clock, PER_CLOCK)
    n_tested, n_rejected = fetch(con, "select count(p_value), count_if(is_rejected) from model_tests")[0]
    assert n_rejected <= stats.binom.ppf(0.999, n_tested, 0.05)


def test_a_day_clock_gives_no_share_of_bursts(build):
    log = log_of({"a": floored(np.random.default_rng(0).uniform(0, 30 * 86_400, 400), 86_400)})
    findings = dict(
        fetch(build(log, only="burst_findings", subscribers="all"), "select key, finding from burst_findings")
    )
    assert "too coarse" in findings["burst_share"] and "too coarse" in findings["caller_classes"]


def test_poisson_callers_have_one_state_and_ties_are_no_rate():
    rng = np.random.default_rng(0)
    reasons = [fit_likelihood(np.rint(rng.exponential(3000, 300)), [10] * 30).reason for _ in range(200)]
    assert reasons.count("one state would do") >= 196
    tied = fit_likelihood(np.rint(rng.exponential(3000, 300)) * (rng.random(300) < 0.8), [10] * 30)
    assert "cannot tell apart" in tied.reason and np.isnan(tied.lambda_b)
