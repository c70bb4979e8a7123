"""Logs of independent callers whose leaving is known, and files of attributes for them."""

import csv
from typing import NamedTuple

import numpy as np
import pyarrow as pa

FIRST_DAY = np.datetime64("2024-01-01")
WINDOW, DAYS = 10, 60


class Planted(NamedTuple):
    log: pa.Table
    numbers: np.ndarray
    left: np.ndarray  # Each person's first day without calls. It may lie after the log.


def plant(seed, people=1500, rate=5.0, spread=0.0, hazard=0.01, decline_days=0, days=DAYS, most=None):
    """People call at steady rates a day, up to `most`, and leave with a daily `hazard`, maybe their own.

    With `decline_days`, a leaver's rate falls in a line to a fifth over so many days before they go.
    """
    rng = np.random.default_rng(seed)
    left = rng.geometric(hazard, people)
    rates = rate * np.exp(spread * rng.normal(size=(people, 1)))
    days_to_go = left[:, None] - np.arange(days)
    fading = np.interp(days_to_go, [0, decline_days], [0.2, 1]) if decline_days else 1
    counts = rng.poisson(rates * fading * (days_to_go > 0)).clip(0, most)
    caller, day = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), days)
    callee = (caller + rng.choice([-3, -2, -1, 1, 2, 3], len(caller))) % people
    start = FIRST_DAY + (day * 86400 + rng.integers(8 * 3600, 22 * 3600, len(day))).astype("timedelta64[s]")
    numbers = np.array([f"p{i:05}" for i in range(people)])
    return Planted(
        pa.table({"caller": numbers[caller], "callee": numbers[callee], "start": start}), numbers, left
    )


def split(log, day, hour=4):
    """The calls before an hour of a day, and the rest."""
    is_early = log["start"].to_numpy() < FIRST_DAY + np.timedelta64(24 * day + hour, "h")
    return log.filter(is_early), log.filter(~is_early)


def dates(days):
    """ISO dates of days counted from the log's first."""
    return (FIRST_DAY + np.asarray(days).astype("timedelta64[D]")).astype(str)


def write_columns(path, numbers, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("number", *columns), *zip(numbers, *columns.values(), strict=True)])
    return path


def write_labels(path, planted, days=DAYS):
    has_left = planted.left < days
    return write_columns(path, planted.numbers[has_left], date=dates(planted.left[has_left]))


def noise(seed, people):
    """Columns of each kind, with blanks, that have nothing to do with leaving."""
    rng = np.random.default_rng([seed, 1])
    columns = {
        "spend": rng.normal(size=people).round(2),
        "lines": rng.poisson(1, people),
        "region": rng.choice(list("abcdefgh"), people),
        "handset": np.char.add("model ", rng.zipf(1.5, people).astype(str)),
        "born": dates(-rng.integers(7000, 25000, people)),
        "renewal": dates(rng.integers(-100, 400, people)),
    }
    return {
        name: np.where(rng.random(people) < 0.1, "", values.astype(str)) for name, values in columns.items()
    }


def giveaways(planted, days=DAYS):
    """Columns as a billing system would export them on the log's last day."""
    has_left = planted.left < days
    return {
        "status": np.where(has_left, "closed", "active"),
        "closed_on": np.where(has_left, dates(np.minimum(planted.left, days)), ""),
        "valid_until": np.where(has_left, dates(np.minimum(planted.left, days)), "9999-12-31"),
        "last_bill": np.where(has_left, 0, 10 + np.arange(len(has_left)) % 40),
    }
