"""The command line, as a user types it."""

import json
import subprocess
import sys

import pytest

from tests.support import run_cli


def test_build_then_query_in_each_format(tmp_path, log):
    built = run_cli("build", log, "--only", "bursts", "--set", "burst_gap_s=60", cwd=tmp_path)
    assert "Read 725 rows" in built.stdout and "repeated row" in built.stdout and "bursts has" in built.stdout

    def query(*options):
        sql = "select burst_gap_s, '=1+1' as text, '+4420' as number from settings"
        return run_cli("query", "calls.duckdb", sql, *options, cwd=tmp_path).stdout

    assert json.loads(query("--format", "json")) == [{"burst_gap_s": 60, "text": "=1+1", "number": "+4420"}]
    assert query("--format", "csv").splitlines() == ["burst_gap_s,text,number", "60.0,'=1+1,+4420"]
    assert "60.0" in query()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["build", "log.csv", "--set", "min_gap=3"], "min_gaps"),
        (["build", "log.csv", "--set", "min_gaps"], "NAME=VALUE"),
        (["build", "log.csv", "--set", "alpha=2"], "below 1"),
        (["build", "log.csv", "--set", "models=worst"], "threshold, likelihood, best"),
        (["build", "log.csv", "--only", "rpi"], "rpi_nodes"),
        (["build", "log.csv", "--memory-limit", "lots"], "4GB"),
        (["build", "log.csv", "--threads", "0"], "from 1"),
        (["build", "log.csv", "-o", "absent/calls.duckdb"], "does not exist"),
        (["build", "absent.csv"], "No such file"),
        (["build"], "no file"),
        (["add", "absent.duckdb", "log.csv"], "calltide build"),
        (["query", "log.csv", "select 1"], "not a Calltide results file"),
    ],
)
def test_bad_input_gets_one_clear_message(tmp_path, log, arguments, remedy):
    run = run_cli(*arguments, cwd=tmp_path)
    assert run.returncode != 0 and remedy in run.stderr and "Traceback" not in run.stderr
    assert list(tmp_path.iterdir()) == [log]


def test_bad_sql_gets_its_error_and_changes_nothing(results):
    for sql, cause in [("selec", "syntax error"), ("drop table calls", "read-only")]:
        run = run_cli("query", results, sql)
        assert run.returncode == 1 and cause in run.stderr and "Traceback" not in run.stderr


def test_awkward_paths_stay_text(tmp_path, log):
    folder = tmp_path / 'it\'s [a] "folder"*; day=1'
    folder.mkdir()
    assert run_cli("build", log, "-o", folder / "my.calls-1.duckdb", "--only", "calls").returncode == 0


def imported_by(code):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    return set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split())


def test_help_starts_no_heavy_import():
    modules = imported_by("sys.argv = ['calltide', '--help']; from calltide.cli import main; main()")
    assert "calltide.cli" in modules
    assert not modules & {"duckdb", "numpy", "pyarrow", "sqlglot", "numba", "streamlit"}


def test_a_local_build_does_not_import_dask(tmp_path, log):
    modules = imported_by(
        f"import calltide; calltide.build({str(log)!r}, {str(tmp_path / 'x')!r}, only='calls')"
    )
    assert "duckdb" in modules
    assert not modules & {"dask", "distributed"}
