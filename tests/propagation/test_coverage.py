"""Whose calls the log covers: outsiders and services."""

from datetime import timedelta

import pytest

from tests.propagation import oracle
from tests.propagation.oracle import MONDAY
from tests.propagation.traffic import as_phone_logs

OWNERS = {f"n{i}" for i in range(20)}
EVERYONE = {f"n{i}" for i in range(60)}


@pytest.fixture(scope="module")
def rows():
    """Twenty days of the calls that the owners' phones saw."""
    return [
        (caller, callee, start + timedelta(days=3 * seed), duration)
        for seed in range(7)
        for caller, callee, start, duration in oracle.random_log(seed, 200, 60)
        if OWNERS & {caller, callee}
    ]


@pytest.fixture(scope="module")
def study(build, rows):
    tables = ["propagation_findings", "leaders_and_hubs", "leader_precision"]
    return build(as_phone_logs(rows, OWNERS), only=tables, rpi_min_subscribers=3, day_start_hour=4)


def numbers(con, query):
    return {number for (number,) in con.execute(query).fetchall()}


def test_outsiders_are_neither_ranked_nor_counted_among_hubs(study):
    led = numbers(study, "select number from rpis join subscribers on subscriber_id = leader_id")
    assert led - OWNERS
    assert numbers(study, "select number from leaders") == led & OWNERS
    query = "select sum(n_people), sum(n_people) filter (is_hub) from leaders_and_hubs"
    n_people, n_hubs = study.execute(query).fetchone()
    assert n_people == len(OWNERS) and (n_hubs or 0) <= 0.05 * n_people


def test_stability_is_of_subscribers(study):
    query = "select n_predicted from leader_precision where log = 'observed' and min_rpis = 1"
    n_windows = study.execute("select max(n_windows) from leader_stability").fetchone()[0]
    assert 0 < study.execute(query).fetchone()[0] <= n_windows * len(OWNERS)


def test_only_subscribers_relay(study, rows):
    (observed,) = study.execute(
        "select observed from propagation_tests where statistic = 'relays'"
    ).fetchone()
    assert observed == oracle.relays(rows, outsiders=EVERYONE - OWNERS) < oracle.relays(rows)


def test_short_codes_and_listed_numbers_are_services_from_their_first_day(build, tmp_path):
    hubs = {"121": 5, "07700900001": 5, "07700900002": 9, "07700900003": 5}
    rows = [
        (f"07700900{hour}{i:02}", hub, MONDAY + timedelta(hours=hour, minutes=i), 5)
        for hour, (hub, n_calls) in enumerate(hubs.items(), start=1)
        for i in range(n_calls)
    ]
    (tmp_path / "services.csv").write_text("number\n07700900001\n")
    options = {"services": tmp_path / "services.csv", "service_calls_per_day": 7, "day_start_hour": 4}
    con = build(rows, only=["propagation_findings"], **options)
    assert dict(con.execute("select number, reason from service_numbers").fetchall()) == {
        "121": "short code",
        "07700900001": "listed",
        "07700900002": "busy",
    }
    assert con.execute(
        "select parent_id, is_final, is_known from internal.forests where call_id = rpi_id"
    ).fetchall() == [
        (
            *con.execute("select subscriber_id from subscribers where number = '07700900400'").fetchone(),
            True,
            True,
        )
    ]
    assert con.execute("select finding from propagation_findings where key = 'services'").fetchone() == (
        "Left out of RPIs as services: 1 busy number, 1 listed number, 1 short code.",
    )
