"""A small town in which every odd caller has a name. Some are frauds, and some only resemble one."""

from datetime import date, datetime, time, timedelta

import numpy as np

from tests.alerts.trials import fraud_rows

DAYS = [date(2024, 4, 15) + timedelta(days) for days in range(24)]
DAY, HOLIDAY = DAYS[19], DAYS[22]
PEOPLE = [f"p{index}" for index in range(60)]
LINES = ["hijacked", "thief's few", "salesman", "long run", "night talker", "party"]
EXPECTED = {
    ("robocaller", "mass_calling", DAY, DAY),
    ("salesman", "mass_calling", DAY, DAY),
    ("long run", "mass_calling", DAYS[12], DAYS[14]),
    ("long run", "mass_calling", DAYS[16], DAYS[16]),
    ("blast", "mass_calling", DAY, DAY),
    ("never answered", "one_ring", DAY, DAY),
    ("called back", "one_ring", DAY, DAY),
    ("hijacked", "takeover", DAY, DAY),
    ("thief's few", "takeover", DAY, DAY),
    ("new at night", "mass_calling", DAY, DAY),
    ("clock", "machine", DAYS[0], DAYS[0]),
    ("sleepless", "machine", DAY, DAY),
    ("courier", "mass_calling", DAYS[3], DAYS[6]),
    ("holiday robocaller", "mass_calling", HOLIDAY, HOLIDAY),
}


def at(day, hours):
    return datetime.combine(day, time()) + timedelta(seconds=round(3600 * hours))


def town():
    rng = np.random.default_rng(0)
    strangers = (f"s{index}" for index in range(10**6))

    def fresh(n):
        return [next(strangers) for _ in range(n)]

    def run(caller, callees, day, first, last, duration=30):
        hours = np.sort(rng.uniform(first, last, len(callees)))
        return [
            (caller, callee, at(day, hour), duration) for callee, hour in zip(callees, hours, strict=True)
        ]

    rows = []
    for day in DAYS:
        for person in PEOPLE + LINES:
            friends = [f"{person}'s {index}" for index in rng.integers(0, 6, 15 if day == HOLIDAY else 5)]
            rows += run(person, friends, day, 8, 22)
        rows += run("courier", fresh(35), day, 8, 18)
        rows += run("lover", ["partner"] * 60, day, 7, 25, None)
    for day in DAYS[12:15] + DAYS[16:17]:
        rows += run("long run", fresh(40), day, 9, 12)
    for person in PEOPLE[:20]:
        rows += run(person, fresh(30), HOLIDAY, 20, 26)
    guests, inquirers, returners = fresh(40), fresh(60), fresh(40)
    rows += [row for guest in guests[:20] for row in run(guest, ["party"], DAY, 15, 20)]
    rows += [row for caller in inquirers for row in run(caller, ["help desk"], DAY, 8, 9)]
    rows += [row for caller in returners[:20] for row in run(caller, ["called back"], DAY, 12, 13)]
    rows += run("robocaller", fresh(60), DAY, 10, 11) + run("robocaller", fresh(252), DAY, 10, 11, 0)
    for caller, callees, first, last, duration in [
        ("salesman", fresh(30), 9, 17, 30),
        ("never answered", fresh(30), 10, 11, 0),
        ("called back", returners, 10, 11, 0),
        ("new at night", fresh(30), 24, 27, 30),
        ("thief's few", fresh(3) * 15, 24, 27, 200),
        ("sleepless", ["server"] * 150, 4, 28, 5),
        ("party", guests, 10, 12, 30),
        ("help desk", inquirers, 10, 12, 30),
        ("night talker", fresh(3) * 20, 24, 27, None),
        ("couple a", ["couple b"] * 150, 4, 28, None),
        ("couple b", ["couple a"] * 150, 4, 28, None),
    ]:
        rows += run(caller, callees, DAY, first, last, duration)
    rows += run("holiday robocaller", fresh(300), HOLIDAY, 10, 14)
    rows += fraud_rows(rng, "takeover", "hijacked", fresh(30), DAY)
    rows += [("clock", "server", at(DAYS[0], 9 + step / 6), 5) for step in range(30)]
    rows += [("redialler", "box office", at(DAY, 9 + step / 300), 0) for step in range(40)]
    rows += [("all staff", callee, at(DAY, 9), None) for callee in fresh(120)]
    rows += [("blast", callee, at(DAY, 9), None) for callee in fresh(300)]
    return rows


ROWS = town()
