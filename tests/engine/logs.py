"""Small logs, and ways to compare the files built from them."""

import csv
import random
from datetime import datetime, timedelta

import duckdb

START = datetime(2024, 5, 6, 8)


def random_rows(seed, days=range(6), people=14, per_day=120):
    """Calls close enough together to make bursts and RPIs, with repeats and unusable rows among them."""
    rng = random.Random(seed)
    rows = [
        (
            f"p{rng.randrange(people)}",
            f"p{rng.randrange(people)}",
            START + timedelta(days=day, seconds=rng.randrange(40_000)),
            rng.choice([None, 0, 20, 45, 300]),
        )
        for day in days
        for _ in range(per_day)
    ]
    return rows + rng.sample(rows, 5)


def write_log(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("caller", "callee", "start", "duration"), *rows])
    return path


def contents(path, without=()):
    """Every public table and view, as sorted rows of text so that NaN equals NaN."""
    with duckdb.connect(str(path), read_only=True) as con:
        names = con.execute("select table_name from information_schema.tables where table_schema = 'main'")
        return {
            name: con.execute(f'select each::varchar from "{name}" as each order by 1').fetchall()
            for (name,) in names.fetchall()
            if name not in without
        }


def assert_same(path, other, without=()):
    mine, theirs = contents(path, without), contents(other, without)
    assert mine.keys() == theirs.keys()
    different = [name for name in mine if mine[name] != theirs[name]]
    assert not different, different


def rows(path, sql):
    with duckdb.connect(str(path), read_only=True) as con:
        return con.execute(sql).fetchall()
