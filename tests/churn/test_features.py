from datetime import date, timedelta

import duckdb
import pytest

import calltide
from calltide.udf.churn.features import FEATURES
from tests.churn.oracle import features_at

SILENT_DAYS = 6
OUTAGE = (date(2024, 1, 22), date(2024, 1, 23), date(2024, 2, 1))


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """36 days of calls, three of them lost."""
    path = tmp_path_factory.mktemp("log") / "log.parquet"
    calltide.simulate(path, subscribers=120, days=36, calls_per_day=2, rpis=20, churn_rate=0.3, cells=0)
    con = duckdb.connect()
    con.read_parquet(str(path)).select("*, (start - interval 4 hour)::date as day").to_table("log")
    con.execute("delete from log where day in ?", [OUTAGE])
    return con


@pytest.fixture(scope="module")
def features(build, log):
    def features(sql="from log", only=("churn_features",), **settings):
        calls = log.sql(f"select * exclude (day) from ({sql})").to_arrow_table()
        return build(calls, only=list(only), churn_silent_days=SILENT_DAYS, **settings)

    return features


@pytest.fixture(scope="module")
def whole(features):
    return features(only=["churn_features", "rpis", "rpi_nodes"])


def rows_at(con, cutoff):
    rows = con.sql(
        "select number, f.* exclude (subscriber_id, cutoff, role, has_churned)"
        " from churn_features as f join subscribers using (subscriber_id) where cutoff = ?",
        params=[cutoff],
    ).to_arrow_table()
    return {row.pop("number"): row for row in rows.to_pylist()}


def cutoffs(con):
    return con.execute("select distinct cutoff, role from churn_features order by 1 desc").fetchall()


@pytest.fixture(scope="module")
def phones(build, log):
    """The same calls as two in three of the phones would log them."""
    rows = log.sql("""
        from (
            select caller as owner, 'out' as direction, callee as other, start, duration from log
            union all
            select callee, 'in', caller, start, duration from log
        )
        where owner[-3:]::integer % 3 > 0
    """)
    only = ["churn_features", "rpis", "rpi_nodes"]
    return build(rows.to_arrow_table(), only=only, churn_silent_days=SILENT_DAYS)


@pytest.mark.parametrize("results", ["whole", "phones"])
def test_features_and_outcomes_match_the_oracle(request, results):
    whole = request.getfixturevalue(results)
    outsiders = {
        who
        for (who,) in whole.sql("select subscriber_id from subscribers where not is_fully_logged").fetchall()
    }
    number = dict(whole.execute("select subscriber_id, number from subscribers").fetchall())
    assert outsiders == {who for who in number if results == "phones" and int(number[who][-3:]) % 3 == 0}
    calls = whole.execute(
        "select caller_id, callee_id, instant, duration_s, day from calls order by call_id"
    ).fetchall()
    rpis = whole.execute(
        "select r.day, leader_id, r.depth, topology, map(list(subscriber_id), list(parent_id))"
        " from rpis as r join rpi_nodes using (rpi_id) group by rpi_id, r.day, leader_id, r.depth, topology"
    ).fetchall()
    logged = sorted({call[4] for call in calls})
    assert len(logged) == 33 and len(rpis) > 50 and len(cutoffs(whole)) == 10

    for cutoff, role in cutoffs(whole):
        expected = features_at(cutoff, calls, rpis, logged, SILENT_DAYS, outsiders)
        found = rows_at(whole, cutoff)
        assert next(iter(found.values())).keys() == {"segment", *FEATURES}
        assert {number[who]: row.pop("segment") for who, row in expected.items()} == {
            who: row.pop("segment") for who, row in found.items()
        }
        assert found == {number[who]: pytest.approx(row, rel=1e-5, abs=1e-5) for who, row in expected.items()}

        after = [day for day in logged if day >= cutoff][:SILENT_DAYS]
        returned = {call[0] for call in calls if call[4] in after}
        outcomes = whole.execute(
            "select subscriber_id, has_churned from churn_features where cutoff = ?", [cutoff]
        )
        assert dict(outcomes.fetchall()) == {
            who: None if role == "score" else who not in returned for who in expected
        }


def test_cutoffs_step_over_missing_days_and_training_ends_a_window_before_the_test(whole):
    assert cutoffs(whole)[:3] == [
        (date(2024, 2, 6), "score"),
        (date(2024, 1, 30), "test"),
        (date(2024, 1, 24), "train"),
    ]


def test_the_recent_cutoffs_see_half_a_window_and_only_the_earlier_is_known_at_the_test(whole):
    recent = "select cutoff, outcome_end, is_known_at_test from internal.churn_cutoffs where role = 'recent'"
    assert whole.sql(f"{recent} order by cutoff").fetchall() == [
        (date(2024, 1, 27), date(2024, 1, 30), True),
        (date(2024, 2, 3), date(2024, 2, 6), False),
    ]
    known = "select max(outcome_end) from internal.churn_cutoffs where is_known_at_test"
    assert whole.sql(known).fetchall() == [(date(2024, 1, 30),)]


def test_deleting_later_calls_changes_nothing(features):
    settings = {"service_calls_per_day": 12, "burst_q": 0.5}
    full = features(**settings)
    for cutoff, _ in cutoffs(full)[1:4:2]:
        assert rows_at(features(f"from log where day < '{cutoff}'", **settings), cutoff) == rows_at(
            full, cutoff
        )


def test_a_number_that_later_becomes_a_service_changes_nothing(features, whole):
    cutoff = cutoffs(whole)[1][0]
    before = rows_at(whole, cutoff)
    leader = max(before, key=lambda number: before[number]["rpis_as_leader"])
    changed = features(
        f"""
        from log where day < '{cutoff}'
        union all by name
        select 'new-' || i as caller, '{leader}' as callee, day + to_seconds(43200 + i) as start, day
        from (select distinct day from log where day >= '{cutoff}'), range(1500) as new (i)
        """,
        only=["churn_features", "service_numbers"],
    )
    assert changed.execute("select number from service_numbers").fetchall() == [(leader,)]
    assert before[leader]["rpis_as_leader"] > 0
    assert rows_at(changed, cutoff) == before


def test_labels_replace_silence(features, whole, tmp_path):
    cutoff = cutoffs(whole)[1][0]
    gone, first_day, last_day, later, *others = sorted(
        set(rows_at(whole, cutoff)) & set(rows_at(whole, date(2024, 2, 6)))
    )
    dates = {
        gone: cutoff - timedelta(1),
        first_day: cutoff,
        last_day: date(2024, 2, 5),
        later: date(2024, 2, 6),
    }
    (tmp_path / "labels.csv").write_text("number,date\n" + "".join(f"{n},{d}\n" for n, d in dates.items()))
    con = features(churn_labels=tmp_path / "labels.csv")
    sql = (
        "select number, has_churned from churn_features join subscribers using (subscriber_id) where role = ?"
    )
    tested, scored = (dict(con.execute(sql, [role]).fetchall()) for role in ("test", "score"))
    assert {number for number, churned in tested.items() if churned} == {first_day, last_day}
    assert gone not in tested and {later, *others} <= set(tested)
    assert set(dates) & set(scored) == {later}
