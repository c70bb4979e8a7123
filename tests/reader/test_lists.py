"""The files that go beside a log."""

import json
from datetime import datetime

import pytest

from calltide.errors import CalltideError
from calltide.readers.lists import read_attributes, read_numbers
from calltide.readers.options import ReadOptions
from tests.reader.saving import workbook


@pytest.mark.parametrize(
    "text",
    [
        "020 7946 0001\n0713\n",
        "Customers\n020 7946 0001\n\n0713",
        "# ours\nname;MSISDN\nAnn;020 7946 0001\nBob;0713\n",
    ],
)
def test_a_list_of_numbers(con, write, text):
    assert read_numbers(con, write(text), ReadOptions())["spelling"].to_pylist() == ["020 7946 0001", "0713"]


def test_attributes_have_kinds_and_cast_cleanly(con, write):
    text = "Ours\n\nplan;number;spend;joined;area\nGold;0712;1.234,5;21.05.2024;020\n;0713;-2;01.02.2024;7\n"
    assert [tuple(row.values()) for row in read_attributes(con, write(text), ReadOptions()).to_pylist()] == [
        ("0712", "area", "020", "category"),
        ("0712", "joined", "2024-05-21", "date"),
        ("0712", "plan", "Gold", "category"),
        ("0712", "spend", "1234.5", "number"),
        ("0713", "area", "7", "category"),
        ("0713", "joined", "2024-02-01", "date"),
        ("0713", "plan", None, "category"),
        ("0713", "spend", "-2", "number"),
    ]


def test_a_number_may_repeat_but_not_contradict_itself(con, write):
    text = "number,plan\n020 7946 0001,gold\n02079460001,{}\n"
    assert len(read_attributes(con, write(text.format("gold")), ReadOptions())) == 1
    with pytest.raises(CalltideError, match="02079460001 has rows that disagree on 'plan'"):
        read_attributes(con, write(text.format("tin")), ReadOptions())


def test_attributes_in_a_workbook_or_in_json(con, write):
    rows = [["customer", "spend 2024", "joined"], [712, 1.5, datetime(2024, 5, 21)]]
    for saved in (workbook(rows), json.dumps([dict(zip(*rows, strict=True))], default=str)):
        table = read_attributes(con, write(saved), ReadOptions())
        assert table.to_pydict()["value"] == ["2024-05-21", "1.5"]


@pytest.mark.parametrize("first", ["ann,Ann Lee,gold", "ann,Ann Lee,user"])
def test_a_row_of_facts_is_not_taken_for_a_header(con, write, first):
    text = f"{first}\nbob,Bob Ray,tin\n"
    with pytest.raises(CalltideError, match="Give it a header.*'number'") as refusal:
        read_attributes(con, write(text), ReadOptions())
    assert "Ann" not in str(refusal.value)
    table = read_attributes(con, write("number,name,plan\n" + text), ReadOptions()).to_pydict()
    assert ({*table["spelling"]}, {*table["attribute"]}) == ({"ann", "bob"}, {"name", "plan"})
