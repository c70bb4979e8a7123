from datetime import date

import duckdb
import numpy as np
import pytest

import calltide
from calltide.udf.churn.collapse import days_before_collapse
from tests.churn.trials import findings
from tests.support import shared_path

DAY = np.arange(98)
OFFICE = np.where(DAY % 7 < 5, 200, 8)


def kept(usual, window=14, seed=0):
    return days_before_collapse(DAY % 7, np.random.default_rng(seed).poisson(usual), window)


@pytest.mark.parametrize(
    "usual",
    [
        OFFICE,
        np.full(98, 1.5),
        500 * 0.7 ** (DAY / 14),
        OFFICE * (DAY < 97),
        OFFICE * np.where(abs(DAY - 78) < 4, 0.1, 1),
    ],
    ids=["weekends", "few people", "heavy churn", "part of a last day", "a holiday"],
)
def test_what_is_no_collapse(usual):
    assert {kept(usual, seed=seed) for seed in range(20)} == {98}


@pytest.mark.parametrize("start", [72, 85, 93])
def test_a_sudden_collapse_is_dated(start):
    assert kept(OFFICE * np.where(start > DAY, 1, 0.3)) == start


def test_a_long_collapse_is_followed_back_to_its_start():
    assert 55 <= kept(500 * 0.9 ** np.maximum(DAY - 55, 0), window=5) <= 62


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    """Four in five phones are handed back after 40 of 50 days."""
    path = calltide.simulate(
        tmp_path_factory.mktemp("log") / "log.parquet", subscribers=300, days=50, churn_rate=0.3
    )
    return duckdb.read_parquet(str(path)).filter("start < '2024-02-10 04:00' or caller[-1] < '2'")


def test_cutoffs_step_back_as_if_the_log_had_ended_there(build, ended):
    con, short = (
        build(log.to_arrow_table(), only=["churn_findings"], churn_silent_days=10)
        for log in (ended, ended.filter("start < '2024-02-10 04:00'"))
    )
    for table in "churn_features", "churn_scores":
        assert (
            con.table(table).order("columns(*)").fetchall()
            == short.table(table).order("all").fetchall()
            != []
        )
    assert "in its last 10 logged days" in findings(con)["collapse"]
    assert "collapse" not in findings(short)


def test_churn_is_skipped_if_too_little_comes_before(build, ended):
    con = build(ended.to_arrow_table(), only=["churn_findings"], churn_silent_days=18)
    assert con.sql("select verdict from churn_verdict").fetchall() == [("collapsed",)]
    assert "40 logged days before it collapses" in findings(con)["churn_verdict"]


def test_the_end_of_a_real_study_is_not_churn(build):
    con = build(shared_path("data/friends_family"), only=["churn_sample"])
    [(share, cutoff)] = con.sql(
        "select test_churners / n_people, cutoff from internal.churn_sample, internal.churn_cutoffs"
        " where role = 'test'"
    ).fetchall()
    assert share < 0.2 and cutoff > date(2011, 3, 1)
