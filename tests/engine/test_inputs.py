"""Folders and frames: nothing is passed over in silence, and nothing is mistaken for something else."""

import pandas as pd
import pytest

import calltide
from tests.engine.logs import rows, write_log


def one_call(path, caller):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_log(path, [(caller, "z", "2024-05-06 10:00:00", 9)])


def test_a_folder_is_read_whole_or_says_what_it_left(tmp_path):
    logs = tmp_path / "logs"
    for name in ("a.csv", "_late.csv", "~x.csv", ".hidden.csv", "calls.duckdb.calltide-work/job-1/rows.csv"):
        one_call(logs / name, name)
    one_call(tmp_path / "elsewhere" / "b.csv", "linked")
    (logs / "link").symlink_to(tmp_path / "elsewhere")
    (logs / "loop").symlink_to(logs)
    (logs / "_SUCCESS").touch()
    (logs / "left.csv").write_text("number,date\nz,2024-05-07\n")

    summary = calltide.build(logs, logs / "calls.duckdb", only="calls", churn_labels=logs / "left.csv")
    read = {number for (number,) in rows(summary.path, "select number from subscribers")}
    assert read == {"a.csv", "_late.csv", "~x.csv", "linked", "z"}
    assert all(name in str(summary) for name in (".hidden.csv", "_SUCCESS", "left.csv", "calltide-work"))

    (logs / "broken.csv").symlink_to(tmp_path / "gone.csv")
    with pytest.raises(calltide.CalltideError, match="broken link"):
        calltide.build(logs, logs / "calls.duckdb")


def test_a_name_that_starts_with_a_tilde_is_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    one_call(tmp_path / "~x.csv", "a")
    assert calltide.build("~x.csv", "~y.duckdb", only="calls").calls == 1


def test_periods_sparse_columns_and_categories_are_read_as_their_values(build):
    def frame(caller):
        return pd.DataFrame(
            {
                "caller": pd.Categorical([caller]),
                "callee": pd.Categorical(["z"]),
                "start": pd.PeriodIndex(["2024-05-06 10:01"], freq="min"),
                "duration": pd.arrays.SparseArray([9.0]),
            }
        )

    calls = build([frame("a"), frame("b")], only="calls").execute(
        "select started_at::varchar, duration_s from calls"
    )
    assert calls.fetchall() == [("2024-05-06 10:01:00", 9)] * 2
