import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from calltide.udf.hmm.likelihood import burst_chances, fit_likelihood
from tests.hmm import oracle

TABLES = "model_findings,model_curves,burst_probabilities"
DAYS = np.tile([0, 7, 9, 11], 12)


@pytest.fixture(scope="module")
def gaps_of():
    rng = np.random.default_rng(0)
    callers = {"two": oracle.caller_of(oracle.TWO_STATES), "weibull": oracle.weibull_caller}
    gaps = {f"{kind}-{i}": caller(rng, DAYS) for kind, caller in callers.items() for i in range(8)}
    return {number: np.clip(own, 1, 7000) if "weibull" in number else own for number, own in gaps.items()} | {
        "metronome": np.full(DAYS.sum(), 600.0)
    }


@pytest.fixture(scope="module")
def log(gaps_of):
    callers, starts = [], []
    for number, gaps in gaps_of.items():
        for day, own in enumerate(np.split(gaps, np.cumsum(DAYS)[:-1])):
            starts += list(86_400 * day + np.cumsum([0, *own]))
            callers += [number] * (len(own) + 1)
    start = np.datetime64("2024-01-01T04:00:00") + np.array(starts).astype("timedelta64[s]")
    return pa.table(
        {"caller": callers, "callee": [f"friend-{i % 7}" for i in range(len(callers))], "start": start}
    )


@pytest.fixture(scope="module")
def con(build, log):
    return build(log, only=TABLES, settings={"replicas": 199})


def test_stored_fits_are_those_of_each_caller_s_gaps_and_days(con, gaps_of):
    rows = con.execute(
        "select number, lambda_b, p_nb, lambda_n_se, reason"
        " from burst_fits join subscribers using (subscriber_id) where model = 'likelihood'"
    ).fetchall()
    assert len(rows) == len(gaps_of)
    for number, *stored, reason in rows:
        fit = fit_likelihood(gaps_of[number], DAYS, 1)
        assert reason == fit.reason
        assert stored == ([None] * 3 if reason else [fit.lambda_b, fit.p_nb, fit.lambda_n_se])


def test_each_call_has_its_burst_probability(con, gaps_of):
    stored = con.execute(
        "select p_burst from calls join subscribers on subscriber_id = caller_id"
        " left join burst_probabilities using (call_id) where number = 'two-0' order by call_id"
    ).fetchnumpy()
    assert np.array_equal(stored["p_burst"], burst_chances(gaps_of["two-0"], DAYS, 1).p_burst)


def test_a_row_has_its_figures_or_a_reason(con, gaps_of):
    n_rows, n_silent, n_reasons = con.execute(
        "select count(*), count_if(reason is null and area + p_value + p_adjusted + held_out_gain is null),"
        " count(reason) filter (model != 'threshold') from model_tests where model != 'context'"
    ).fetchone()
    assert (n_rows, n_silent, n_reasons) == (3 * len(gaps_of), 0, 2)


@pytest.mark.parametrize("model", ["threshold", "likelihood", "best"])
def test_adjusted_p_values_are_scipy_s(con, model):
    query = "select p_value, p_adjusted from model_tests where model = ? and p_value is not null"
    p_values, adjusted = np.transpose(con.execute(query, [model]).fetchall())
    assert len(p_values) > 10 and adjusted == pytest.approx(stats.false_discovery_control(p_values))


def test_states_add_up(con):
    sums = "sum(share), sum(p_first), avg(list_sum(p_next))"
    query = f"select {sums} from model_states group by subscriber_id, model"
    assert np.array(con.execute(query).fetchall()) == pytest.approx(np.ones((32, 3)), abs=1e-4)


def test_results_do_not_depend_on_row_order_or_threads(con, build, log):
    shuffled = log.take(np.random.default_rng(0).permutation(len(log)))
    other = build(shuffled, only=TABLES, threads=2, settings={"replicas": 199})
    for table in ("model_tests", "model_states", "burst_probabilities"):
        query = f"select * exclude (subscriber_id) from subscribers natural join {table} order by all"
        assert other.execute(query).fetchall() == con.execute(query).fetchall()


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"models": "threshold"}, "were not fitted"), ({"min_gaps": 5000}, "Nobody has the 5,000 gaps")],
)
def test_findings_say_why_there_are_no_fits(build, log, settings, words):
    con = build(log, only=TABLES, settings=settings | {"replicas": 9})
    [(finding,)] = con.execute("select finding from model_findings").fetchall()
    assert words in finding and con.execute("from burst_probabilities").fetchall() == []
