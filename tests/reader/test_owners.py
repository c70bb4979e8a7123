"""Whose phone a log is from."""

import pytest

import calltide
from calltide.database.store import open_results
from calltide.readers.owners import find_owners

OWNERS = [
    {"ann.csv.gz": "ann", "20240521.csv": "20240521", "20249999.csv": "20249999", "may.csv": "may"},
    {"ann/calls.csv": "ann", "ann/sms.csv": "ann", "bob/Call Log.xlsx": "bob", "7/calls-20240521.xml": "7"},
    {"ann/20240521.csv": "ann", "ann/20240522.csv": "ann", "bob/calls/2024-05-21 09_00_00+00_00.csv": "bob"},
    {"2024-05/ann.csv": "ann", "june/ann.csv": "ann", "wave3/ann_2024-07-01.csv": "ann"},
    {"ann/pixel.csv": "ann", "bob/pixel.csv": "bob", "x/07700900001.csv": "07700900001"},
    {"x/07700900001.csv": "07700900001", "y/07700900001.csv": "07700900001"},
    {"york/p1.csv": "york/p1", "york/p2.csv": "york/p2", "hull/p1.csv": "hull/p1", "hull/p2.csv": "hull/p2"},
    {"phone1/calls.csv": "phone1", "phone2/calls.csv": "phone2"},
]


@pytest.mark.parametrize("owners", OWNERS)
def test_the_owner_is_the_nearest_name_in_the_path(write, owners):
    found = find_owners([write("", name) for name in owners], [], lambda _: False)
    assert [owner for owner, _ in found] == list(owners.values())


def test_namesakes_stay_apart_across_add_and_under_pseudonyms(write, tmp_path):
    def log(name, hour):
        return write(f"number,direction,date\n0779,out,2024-05-21 {hour}:00:00\n", name)

    target = tmp_path / "calls.duckdb"
    calltide.build(log("ann/pixel.csv", 10), target, only="calls", pseudonymise=True, threads=1)
    calltide.add(target, log("bob/pixel.csv", 11), threads=1)
    calltide.add(target, log("ann/pixel.csv", 12), threads=1)
    con = open_results(target, udfs=[])
    assert con.execute(
        "select list(hour(started_at) order by call_id) from calls group by caller_id order by 1"
    ).fetchall() == [
        ([10, 12],),
        ([11],),
    ]
    assert not con.execute("from sources where regexp_matches(reading, 'ann|bob|pixel')").fetchall()
