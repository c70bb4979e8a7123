"""Python functions as SQL functions."""

from typing import NamedTuple

import numpy as np
import pytest

import calltide.udf
from calltide.database.session import open_session
from calltide.database.udfs import Udfs
from calltide.udf.types import Floats, Ints


class Part(NamedTuple):
    label: str | None
    values: Floats


class Whole(NamedTuple):
    total: float
    parts: list[Part]


def split(part: Part, sizes: Ints | None = None, scale: float = 2.0) -> Whole:
    pieces = [part.values] if sizes is None else np.split(part.values, np.cumsum(sizes)[:-1])
    return Whole(part.values.sum() * scale, [Part(part.label, piece) for piece in pieces])


@pytest.fixture
def con(monkeypatch):
    monkeypatch.setattr(calltide.udf, "load", lambda name: split)
    con = open_session(threads=2)
    Udfs(con).register(["pieces"])
    return con


def test_structs_lists_and_defaults_pass_both_ways(con):
    rows = con.execute("""
        select pieces({label: 'a', values: [1, 2, 3]}, [1, 2]), pieces({label: null, values: []}, scale := 1)
    """).fetchall()
    parts = [{"label": "a", "values": [1]}, {"label": "a", "values": [2, 3]}]
    assert rows == [({"total": 12, "parts": parts}, {"total": 0, "parts": [{"label": None, "values": []}]})]


def test_rows_keep_their_own_values_around_nulls(con):
    totals = con.execute("""
        select pieces(if(n % 3 = 0, null, {label: '', values: range(n % 7)}), scale := n).total
        from range(5000) as numbers(n) order by n
    """).fetchall()
    assert totals == [(None if n % 3 == 0 else n * sum(range(n % 7)),) for n in range(5000)]


def test_nan_becomes_null(con):
    assert con.execute("select pieces({label: '', values: ['nan'::double]}).total").fetchall() == [(None,)]
