"""Pictures and methods for a paper."""

import csv
from xml.etree import ElementTree

import pytest

import calltide
from tests.support import run_cli


def test_a_notebook_gets_the_reports_own_picture(full):
    counts = calltide.query(full, "select count(*) as n from calls group by day order by day")[
        "n"
    ].to_pylist()
    for name in ("Calls by day", "overview-calls-by-day"):
        assert list(calltide.figure(full, name).data[0].y) == counts
    with pytest.raises(calltide.CalltideError, match="This file has overview-calls-by-day, "):
        calltide.figure(full, "absent")
    (fitted,) = calltide.query(full, "select min(subscriber_id) from burst_fits where reason is null")[
        0
    ].to_pylist()
    with pytest.raises(calltide.CalltideError, match="This file has subscriber-"):
        calltide.figure(full, "absent", fitted)


def test_each_picture_is_a_vector_file_with_its_rows(full, tmp_path, browser):
    assert run_cli("report", full, "--figures", tmp_path).returncode == 0
    pictures = sorted(tmp_path.glob("*.svg"))
    assert len(pictures) > 30
    for picture in pictures:
        assert ElementTree.parse(picture).findall(".//{*}path")
        with picture.with_suffix(".csv").open(newline="") as file:
            assert list(csv.DictReader(file))
    (n_calls,) = calltide.query(full, "select count(*) from calls")[0].to_pylist()
    methods = (tmp_path / "methods.txt").read_text()
    assert f"{n_calls:,} records" in methods and "at most 500 s" in methods
