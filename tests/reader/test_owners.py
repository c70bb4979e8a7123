"""Whose phone a log is from."""

import json
import re
import shutil
from itertools import permutations
from pathlib import Path

import pytest

import calltide
from calltide.database.store import open_results
from calltide.errors import CalltideError
from calltide.readers.owners import Stored, find_owners

OWNERS = [
    {"ann.csv.gz": "ann", "20249999.csv": "20249999", "may.csv": "may", "june.csv": "june"},
    {"ann/calls.csv": "ann", "ann/sms.csv": "ann", "bob/Call Log.xlsx": "bob", "7/calls-20240521.xml": "7"},
    {"ann/20240521.csv": "ann", "ann/20240522.csv": "ann", "bob/calls/2024-05-21 09_00_00+00_00.csv": "bob"},
    {"2024-05/ann.csv": "ann", "june/ann.csv": "ann", "wave3/ann_2024-07-01.csv": "ann"},
    {"ann/pixel.csv": "ann", "bob/pixel.csv": "bob", "ann/pixel_2024-05-14.csv": "ann", "ann/sms.csv": "ann"},
    {"x/07700900001.csv": "07700900001", "y/07700900001.csv": "07700900001"},
    {"phone1/calls.csv": "phone1", "phone2/calls.csv": "phone2"},
    {
        "cat_2024-05.csv": "cat",
        "cat_2024-06.csv": "cat",
        "dan_calls.csv": "dan",
        "dan_sms_2024-05.csv": "dan",
    },
    {f"{name}.csv": name for name in ("fa10-01-02", "fa10-01-03", "funf-calls", "us-bill")},
    {f"{name}.csv": name for name in ("user_2001", "user_2002", "ann_may", "bob_may")},
]
# Each with a rule that the refusal must offer, and the owners by that rule.
UNCLEAR = [
    ("short", {"ann_may.csv": "ann", "ann_june.csv": "ann"}),
    ("1", {"ann_may.csv": "ann_may", "ann_june.csv": "ann_june"}),
    ("1", {"s_2019_01.csv": "s_2019_01", "s_2019_02.csv": "s_2019_02"}),
    ("short", {"Ann.csv": "ann", "ann (1).csv": "ann"}),
    ("file", {"20240521.csv": "20240521", "20249999.csv": "20249999"}),
    ("2+1", {"york/p1.csv": "york/p1", "york/p2.csv": "york/p2", "hull/p1.csv": "hull/p1"}),
    ("2+1", {"york/p1/calls.csv": "york/p1", "york/p2/calls.csv": "york/p2", "hull/p1/sms.csv": "hull/p1"}),
    ("1", {"ann.csv": "ann", "late/ann.csv": "ann"}),
    ("3", {"ann/sd/pixel.csv": "ann", "bob/sd/pixel.csv": "bob"}),
]


def owners_of(*batches, rule=None, key=None):
    sources, found = [], {}
    for names in batches:
        paths = [Path("/home/study", name) for name in names]
        owners = find_owners(paths, [rule] * len(paths), Stored(sources, key))
        sources += [("hidden" if key else each.source, each.reading) for each in owners]
        found |= {name: each.name for name, each in zip(names, owners, strict=True)}
    return found


@pytest.mark.parametrize("key", [None, "secret"])
@pytest.mark.parametrize("owners", OWNERS)
def test_add_gives_the_owners_of_a_fresh_build_or_is_refused(owners, key):
    assert owners_of(owners, key=key) == owners
    for names in permutations(owners):
        for cut in range(1, len(names)):
            if "pixel" in owners_of(names[:cut]).values():  # Its folder did not count yet.
                with pytest.raises(CalltideError, match="build again from all the logs"):
                    owners_of(names[:cut], names[cut:], key=key)
            else:
                assert owners_of(names[:cut], names[cut:], key=key) == owners


@pytest.mark.parametrize("key", [None, "secret"])
@pytest.mark.parametrize(("rule", "owners"), UNCLEAR)
def test_unclear_names_are_refused_in_any_order_with_advice_that_works(rule, owners, key):
    with pytest.raises(CalltideError, match=re.escape(f"--owner path:{rule} for")):
        owners_of(owners, key=key)
    for names in permutations(owners):
        for cut in range(1, len(names)):
            with pytest.raises(CalltideError, match="one person's phone or from two"):
                owners_of(names[:cut], names[cut:], key=key)
    assert owners_of(owners, rule=rule, key=key) == owners


@pytest.mark.parametrize("source", ["dan_calls.csv", "hidden"])
def test_an_owner_that_an_old_release_named_is_not_split(source):
    stored = Stored([(source, {"owner": "the file's name"})], None, {"dan_calls", "ann"}.__contains__)
    with pytest.raises(CalltideError, match="--owner path:file for 'dan_calls'"):
        find_owners([Path("/study/dan_calls.csv")], [None], stored)
    assert find_owners([Path("/study/ann.csv")], [None], stored)[0].name == "ann"


def test_an_ascii_locale_keeps_the_accents_of_owners():
    paths = [
        Path(f"/study/{name}.csv".encode().decode("ascii", "surrogateescape")) for name in ("Zoë", "Zoé")
    ]
    assert [owner.name for owner in find_owners(paths, [None, None], Stored())] == ["Zoë", "Zoé"]


@pytest.fixture
def log(write):
    return lambda name, hour: write(f"number,direction,date\n0779,out,2024-05-21 {hour}:00:00\n", name)


def hours_and_readings(target):
    with open_results(target, udfs=[]) as con:
        hours = "select list(hour(started_at) order by call_id) from calls group by caller_id order by 1"
        readings = con.execute("select reading from sources").fetchall()
        return [each for (each,) in con.execute(hours).fetchall()], [json.loads(r) for (r,) in readings]


def test_namesakes_stay_apart_under_pseudonyms_in_a_copied_folder(log, tmp_path):
    target, study = tmp_path / "calls.duckdb", tmp_path / "study"
    log("study/ann/pixel_2024-05-13.csv", 10), log("study/bob/pixel_2024-05-13.csv", 11)
    calltide.build(study, target, only="calls", pseudonymise=True, threads=1)
    shutil.copytree(study.rename(tmp_path / "former"), study)
    log("study/ann/pixel_2024-05-14.csv", 12)
    calltide.add(target, study, threads=1)
    hours, readings = hours_and_readings(target)
    assert hours == [[10, 12], [11]]
    assert not re.search("ann|bob|pixel|study", str(readings))


def test_a_file_that_is_pseudonymised_later_keeps_no_trace_of_paths_and_asks_once(log, tmp_path):
    plain, target = tmp_path / "plain.duckdb", tmp_path / "calls.duckdb"
    calltide.build(log("york/ann.csv", 10), plain, only="calls", threads=1)
    with pytest.raises(CalltideError, match="read earlier"):
        calltide.add(plain, log("hull/ann.csv", 11), threads=1)
    calltide.build(plain, target, only="calls", pseudonymise=True, threads=1)
    assert not re.search("ann|york|[0-9a-f]{12}", str(hours_and_readings(target)[1]))
    with pytest.raises(CalltideError, match="--owner path:1 for 'ann'"):
        calltide.add(target, log("york/ann.csv", 11), threads=1)
    calltide.add(target, log("york/ann.csv", 11), owner="path:1", threads=1)
    calltide.add(target, log("york/ann.csv", 12), threads=1)
    assert hours_and_readings(target)[0] == [[10, 11, 12]]


def test_a_bill_of_outgoing_calls_is_its_owners_unless_a_column_may_name_callers(read, write):
    text = "Date,Time,Number called,Duration,{}\n21/05/2024,10:00,0779,00:01:05,1\n"
    calls = [("ann", "0779", "2024-05-21 10:00:00", 65)]
    bill = read(write(text.format("Cost (£)"), "ann.csv"))
    assert (bill.calls, bill.rows[0].logged_by_caller) == (calls, True)
    path = write(text.format("Line"), "ann.csv")
    with pytest.raises(CalltideError, match="--caller.*--owner path:1"):
        read(path)
    assert read(path, owner="path:1").calls == calls
    assert read(path, caller="Line").calls[0][0] == "1"
    path = write(text.format("Type").replace(",1\n", ",Outgoing\n"), "ann.csv")
    assert read(path, owner="path:1").calls == calls
