from datetime import date

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy import stats

import calltide
from calltide.errors import CalltideError
from calltide.simulation import lookalike
from calltide.udf.hmm.likelihood import fit_likelihood
from tests.hmm import oracle
from tests.support import log_table, run_cli

MONDAY = np.datetime64("2024-01-01T00:00:00")
BRISK = {"lambda_b": 1 / 40, "lambda_n": 1 / 1200, "p_nb": 0.25, "p_bn": 0.4}


def calls_of(rng, caller, days, hour, n_gaps, contacts):
    for day in days:
        gaps, _ = oracle.simulate(rng, oracle.two_states(**BRISK, t_p=5), [n_gaps])
        for second in 86_400 * day + 3600 * hour + np.cumsum([rng.integers(1800), *gaps]):
            yield caller, rng.choice(contacts), MONDAY + np.timedelta64(int(second), "s"), 4


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """An office worker, a night owl, and a light caller who leaves early. Their totals tell them apart."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("like") / "calls.duckdb"
    rows = [
        *calls_of(
            rng, "worker", [day for day in range(70) if day % 7 < 5], 9, 30, ["owl", "owl", "owl", "boss"]
        ),
        *calls_of(rng, "owl", range(70), 22, 8, ["taxi"]),
        *calls_of(rng, "light", range(20), 14, 1, ["worker", "taxi", "boss"]),
    ]
    calltide.build(log_table(rows), path, only="calls", threads=1)
    return path


def imitate(results, folder, **options):
    return parquet.read_table(calltide.simulate(folder / "like.parquet", like=results, **options))


@pytest.fixture(scope="module", params=[1_000_000, 100], ids=["one batch", "many"])
def people(results, tmp_path_factory, request):
    """Each caller's new calls, busiest caller first."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lookalike, "BATCH_CALLS", request.param)
        table = imitate(results, tmp_path_factory.mktemp("like"))
    calls = np.rec.fromarrays([column.to_numpy() for column in table.columns], names=table.column_names)
    return sorted((calls[calls.caller == name] for name in set(calls.caller)), key=len, reverse=True)


def test_volumes_and_contacts_are_kept_under_new_identifiers(people):
    worker, owl, light = people
    assert [len(person) for person in people] == [50 * 31, 70 * 9, 20 * 2]
    names = {name for person in people for name in (*person.caller, *person.callee)}
    assert names == {f"sim-{i}" for i in range(1, 6)}
    assert np.mean(worker.callee == owl.caller[0]) == pytest.approx(0.75, abs=0.05)
    assert [len(set(person.callee)) for person in people] == [2, 1, 3]
    assert worker.caller[0] in light.callee and owl.caller[0] not in light.callee


def test_active_hours_and_days_are_kept(people, results):
    for number, person in zip(("worker", "owl", "light"), people, strict=True):
        real = calltide.query(
            results,
            "select started_at from calls join subscribers on caller_id = subscriber_id"
            f" where number = '{number}'",
        )
        (days, hours), (real_days, real_hours) = (
            np.divmod((starts - MONDAY) / np.timedelta64(1, "h") - 4, 24)
            for starts in (person.start, real[0].to_numpy())
        )
        assert set(days) == set(real_days)
        assert stats.wasserstein_distance(hours, real_hours) < 0.4
        assert real_hours.min() - 0.26 < hours.min() and hours.max() < real_hours.max() + 0.26


def test_gaps_are_new_draws_from_the_caller_s_model(people, results):
    gaps = np.diff(people[0].start.reshape(50, 31)).ravel() / np.timedelta64(1, "s")
    fit = fit_likelihood(gaps, [30] * 50)
    assert {name: getattr(fit, name) for name in BRISK} == pytest.approx(BRISK, rel=0.25)
    real = calltide.query(
        results, "select epoch(instant - lag(instant) over (order by caller_id, call_id)) from calls"
    )
    assert np.isin(gaps[gaps > 2000], real[0].to_numpy()).mean() < 0.2


def test_a_seed_fixes_the_calls(results, tmp_path):
    assert (
        imitate(results, tmp_path, seed=1) == imitate(results, tmp_path, seed=1) != imitate(results, tmp_path)
    )


@pytest.mark.parametrize(("days", "last"), [(3, date(2024, 1, 3)), (150, date(2024, 5, 29))])
def test_the_log_can_be_shorter_or_longer(results, tmp_path, build, days, last):
    con = build(imitate(results, tmp_path, days=days), only="calls")
    assert con.execute("select max(day), count(distinct day) from calls").fetchone() == (last, days)


def test_a_minute_clock_and_unknown_durations_stay(tmp_path):
    starts = MONDAY + np.arange(300, 3000, 7).astype("timedelta64[m]")
    log = pa.table({"caller": ["a"] * len(starts), "callee": ["b"] * len(starts), "start": starts})
    calltide.build(log, tmp_path / "calls.duckdb", only="calls", threads=1)
    calls = imitate(tmp_path / "calls.duckdb", tmp_path)
    assert calls["duration"].null_count == len(calls) > 0
    assert {start.second for start in calls["start"].to_pylist()} == {0}


def test_a_log_of_one_call(tmp_path):
    calltide.build(log_table([("a", "b", "2024-05-06 10:00:01", 5)]), tmp_path / "calls.duckdb", only="calls")
    assert len(imitate(tmp_path / "calls.duckdb", tmp_path)) == 1


def test_the_command_writes_csv_that_builds(results, tmp_path, build):
    assert run_cli("simulate", "--like", results, "-o", tmp_path / "like.csv").returncode == 0
    assert build(tmp_path / "like.csv", only="calls").execute("select count(*) from calls").fetchone() == (
        2220,
    )


def test_a_missing_file_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(CalltideError, match="There is no file"):
        imitate(tmp_path / "absent.duckdb", tmp_path)
    assert not list(tmp_path.iterdir())
