"""Adding to a results file and rebuilding it lose nothing."""

import shutil
import subprocess
import sys

import duckdb
import pytest

import calltide
from calltide import CalltideError
from calltide.engine import job, partitions, runner
from tests.engine.logs import assert_same, random_rows, rows, write_log

ONLY = "bursts,rpis,rpi_nodes"


@pytest.mark.parametrize(
    "extra",
    [
        pytest.param(random_rows(1, days=[6], people=16), id="next day"),
        pytest.param(random_rows(2, days=[2], people=16), id="late rows and new numbers"),
        pytest.param(random_rows(3, days=[-3], people=16), id="earlier day"),
        pytest.param(random_rows(0)[:200], id="rows that overlap"),
    ],
)
def test_add_equals_a_build_from_all_the_files(tmp_path, log, results, extra, monkeypatch):
    late = write_log(tmp_path / "late.csv", extra)
    both = calltide.build([log, late], tmp_path / "both.duckdb", only=ONLY)
    monkeypatch.setattr(partitions, "MOST_CALLS", 300)
    calltide.add(results, late)
    assert_same(results, both.path)


def test_late_rows_lose_nothing_that_is_known_of_a_number(tmp_path):
    """The number a is called on Monday, and is seen to be a phone's owner only on Tuesday."""

    def phone_log(name, *calls):
        lines = [
            f"{owner},{other},out,2024-05-0{day} 10:0{n},9" for n, (owner, other, day) in enumerate(calls)
        ]
        (tmp_path / name).write_text("\n".join(["owner,number,direction,start,duration", *lines]))
        return tmp_path / name

    early, late = phone_log("a.csv", ("b", "a", 6), ("a", "c", 7)), phone_log("b.csv", ("d", "b", 6))
    path = calltide.build(early, tmp_path / "calls.duckdb", only="calls").path
    calltide.add(path, late)
    assert rows(path, "select number from subscribers where not is_fully_logged") == [("c",)]
    assert_same(path, calltide.build([early, late], tmp_path / "both.duckdb", only="calls").path)


def test_add_updates_every_table(tmp_path, whole):
    (early, late), options, expected = whole
    path = calltide.build(early, tmp_path / "calls.duckdb", **options).path
    calltide.add(path, late)
    assert_same(path, expected)


def test_add_recomputes_only_the_new_day_and_the_changed_callers(tmp_path, monkeypatch):
    log = write_log(tmp_path / "log.csv", random_rows(0, days=range(-30, 6)))
    options = {"min_gaps": 10, "models": "likelihood", "null_replicas": 9, "null_sample_calls": 1000}
    only = "gaps,burst_fits,rpi_calls,propagation_tests"
    path = calltide.build(log, tmp_path / "calls.duckdb", only=only, **options).path
    late = write_log(tmp_path / "late.csv", [("p1", "new", f"2024-05-12 10:0{n}:01", 9) for n in range(3)])
    cleared = {}
    clear = runner.Runner.clear

    def note(self, step, stale):
        cleared[step.name] = (
            step.key,
            stale and self.con.execute(f"select count(*) from {stale}").fetchall(),
        )
        clear(self, step, stale)

    monkeypatch.setattr(runner.Runner, "clear", note)
    calltide.add(path, late)
    assert all(
        cleared[name] == ("day", [(1,)]) for name in ("first_appearances", "calls", "gaps", "rpi_calls")
    )
    assert "propagation_tests" not in cleared
    costly = [name for name in cleared if "costly" in job.step(name).traits]
    assert costly and all(cleared[name] == ("subscriber_id", [(1,)]) for name in costly)


def test_adding_a_file_twice_changes_nothing(log, results):
    before = results.read_bytes()
    calltide.add(results, log)
    assert results.read_bytes() == before


def test_add_by_another_version_recomputes_everything(tmp_path, log, results, monkeypatch):
    with duckdb.connect(str(results)) as con:
        con.execute("delete from bursts")
    monkeypatch.setattr(job, "code_digest", lambda: "newer")
    late = write_log(tmp_path / "late.csv", random_rows(1, days=[6]))
    calltide.add(results, late)
    assert_same(results, calltide.build([log, late], tmp_path / "both.duckdb", only=ONLY).path)


def test_a_rebuild_needs_no_input_and_keeps_earlier_settings(tmp_path, log):
    path = calltide.build(log, tmp_path / "calls.duckdb", only=ONLY, burst_gap_s=90).path
    fresh = calltide.build(log, tmp_path / "fresh.duckdb", only=ONLY, burst_gap_s=90, day_start_hour=12)
    log.unlink()
    calltide.build(path, only=ONLY, day_start_hour=12)
    assert_same(path, fresh.path)


def test_what_users_made_survives(tmp_path, log, results):
    with duckdb.connect(str(results)) as con:
        con.execute("""
            create schema "my work"; create type plan as enum ('pre', 'post'); create sequence ids;
            create table "my work".people (
                id int primary key default nextval('ids'), plan plan, twice as (id * 2)
            );
            create table "my work".notes (person int references "my work".people (id));
            insert into "my work".people (plan) values ('pre'); insert into "my work".notes values (1);
            create view volume as select count(*) as n from calls; comment on view volume is 'Mine.';
            create macro double(x) as 2 * x; create macro first_calls(k) as table from calls limit k
        """)
    late = write_log(tmp_path / "late.csv", random_rows(1, days=[6]))
    for change in (
        lambda: calltide.add(results, late),
        lambda: calltide.build(results, only="calls", seed=1),
        lambda: calltide.build(log, results, only="calls"),
    ):
        calls = change().calls
        assert rows(results, 'from "my work".people, "my work".notes, volume') == [(1, "pre", 2, 1, calls)]
        assert rows(results, "select double(count(*)) from first_calls(2)") == [(4,)]
        assert rows(results, "select comment from duckdb_views() where view_name = 'volume'") == [("Mine.",)]


def test_a_table_left_in_a_crashed_clients_log_survives(log, results):
    crash = (
        "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]);"
        " c.execute('create table mine as select 7'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, results], check=True)
    assert results.with_suffix(".duckdb.wal").exists()
    calltide.build(log, results, only="calls")
    assert rows(results, "from mine") == [(7,)]


def test_a_users_table_with_one_of_our_names_is_not_replaced(log, results):
    with duckdb.connect(str(results)) as con:
        con.execute("create table Gap_Lists as select 1; create table Clock as select 7")
    with pytest.raises(CalltideError, match="your own main.clock"):
        calltide.build(log, results, only="clock")
    assert rows(results, "from clock") == [(7,)]


def test_other_files_are_never_overwritten(tmp_path, log):
    duckdb.connect(str(tmp_path / "theirs.duckdb")).execute("create table calls as select 1").close()
    for target in (shutil.copy(log, tmp_path / "copy.csv"), tmp_path / "theirs.duckdb", log):
        before = target.read_bytes()
        with pytest.raises(CalltideError, match="not a Calltide results file"):
            calltide.build(log, target, only="calls")
        assert target.read_bytes() == before


def test_a_newer_format_is_refused(tmp_path, log, results):
    with duckdb.connect(str(results)) as con:
        con.execute("update calltide_info set format_version = format_version + 1")
    for attempt in (
        lambda: calltide.build(log, results),
        lambda: calltide.add(results, log),
        lambda: calltide.connect(results),
        lambda: calltide.export(results, tmp_path / "out"),
    ):
        with pytest.raises(CalltideError, match="Upgrade Calltide"):
            attempt()


def test_a_build_works_while_the_file_is_being_read(tmp_path, results):
    with calltide.connect(results) as reader:
        before = reader.execute("select count(*) from calls").fetchall()
        summary = calltide.add(results, write_log(tmp_path / "late.csv", random_rows(1, days=[6])))
        assert reader.execute("select count(*) from calls").fetchall() == before != [(summary.calls,)]
        assert calltide.query(results, "select count(*) as n from calls").to_pylist() == [
            {"n": summary.calls}
        ]
