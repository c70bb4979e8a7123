"""A file of every table that release 0.1.0 built from `random_rows(0)`, a made-up log, stays usable."""

import lzma
from pathlib import Path

import pytest

import calltide
from tests.engine.logs import assert_same, contents, random_rows, write_log

SETTINGS = {"min_gaps": 30, "replicas": 19, "null_replicas": 9}


@pytest.fixture
def released(tmp_path):
    path = tmp_path / "released.duckdb"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("release-0.1.0.duckdb.xz").read_bytes()))
    return path


def test_it_is_exported_and_reported_whole(tmp_path, released):
    assert {path.stem for path in calltide.export(released, tmp_path / "out")} == contents(released).keys()
    calltide.report(released, html=tmp_path / "report.html")
    assert "538" in (tmp_path / "report.html").read_text()


def test_adding_to_it_equals_a_build_from_all_the_files(tmp_path, log, released):
    late = write_log(tmp_path / "late.csv", random_rows(1, days=[6]))
    calltide.add(released, late)
    assert_same(released, calltide.build([log, late], tmp_path / "both.duckdb", **SETTINGS).path)
