"""Runs the generators in `udf/traffic` day by day, and turns their arrays into a log and its truth."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from calltide.simulation.options import DEFAULT_DAYS, Simulation
from calltide.udf.seeds import generator_for
from calltide.udf.traffic.batch import Calls, join
from calltide.udf.traffic.fraud import Frauds
from calltide.udf.traffic.ordinary import ordinary_calls, relayed_calls, returned_calls
from calltide.udf.traffic.people import KINDS, LEADER, MACHINE, draw_kinds, draw_people
from calltide.udf.traffic.planted import Circles, Planted, cells, plant_day
from calltide.udf.traffic.presence import FreeTime, Presence
from calltide.udf.types import Bools, Ints

FIRST_DAY = np.datetime64("2024-01-01")  # A Monday.
_WEEK = (1.05, 1.05, 1.05, 1.05, 1.15, 0.9, 0.75)
_DAY_START_MS = 4 * 3_600_000


class Simulator:
    """One simulated network. `truth` is complete once `days` has been read to its end."""

    def __init__(self, options: Simulation) -> None:
        rng = generator_for(options.seed, "people")
        n = options.subscribers
        kinds = draw_kinds(rng, n, options.irregular_share, options.leaders, options.unusual_share)
        self._options = options
        self._n_days = options.days or DEFAULT_DAYS
        self._people = draw_people(
            rng, kinds, self._n_days, options.calls_per_day, options.rate_spread, options.late_share
        )
        spread = options.churn_spread if options.rpis or options.leaders else 0.0
        self._presence = Presence(rng, self._people, options.away_share, options.churn_rate, spread)
        self._frauds = Frauds(generator_for(options.seed, "frauds"), kinds, self._n_days)
        n_customers = max(round(options.market_share * n), 1)
        self._is_customer = generator_for(options.seed, "customers").permutation(n) < n_customers
        self._numbers = numbered_names("sim-", n)
        self._cells = numbered_names("cell-", options.cells)
        self._rpi_calls: list[pa.Table] = []

    def days(self) -> Iterator[pa.Table]:
        """Each day's logged calls, in order of time."""
        options = self._options
        for day in range(self._n_days):
            calls, planted = self._calls_on(day)
            order = np.argsort(calls.start_s)
            order = order[self._is_logged(calls)[order]]
            table = self._table(day, calls.take(order))
            if options.cells:
                n_unplanted = len(calls.caller) - len(planted.rpi)
                meeting = np.pad(planted.meeting_cell, (0, n_unplanted), constant_values=-1)
                cell = cells(generator_for(options.seed, "cells", day), calls.caller, meeting, options.cells)
                table = table.append_column("cell", self._cells.take(cell[order]))
            if options.truth:
                self._rpi_calls.append(self._describe(day, planted, calls))
            yield table

    def truth(self) -> dict[str, list[pa.Table]]:
        """The people's parameters, the logged calls of each planted RPI, who left when, and the frauds."""
        people, left = self._people, self._presence.left
        has_left = left < self._n_days
        subscribers = pa.table(
            {
                "number": self._numbers,
                "kind": pa.array(KINDS).take(people.kind),
                **{
                    name: getattr(people, name)
                    for name in ("calls_per_day", "lambda_b", "lambda_n", "p_nb", "p_bn")
                },
                "joined_on": _dates(people.joined),
                "left_through_rpi": has_left & self._presence.left_through_rpi,
                "is_customer": self._is_customer,
            }
        )
        churned = np.flatnonzero(has_left & self._is_customer)
        churn = pa.table({"number": self._numbers.take(churned), "date": _dates(left[churned])})
        return {
            "subscribers": [subscribers],
            "rpi_calls": self._rpi_calls,
            "churn": [churn],
            "frauds": [self._episodes()],
        }

    def _episodes(self) -> pa.Table:
        done = self._frauds.done
        caller, first, last, strength = np.array([episode[1:] for episode in done], np.int64).reshape(-1, 4).T
        return pa.table(
            {
                "number": self._numbers.take(caller),
                "kind": pa.array([episode.kind for episode in done], pa.string()),
                "first_day": _dates(first),
                "last_day": _dates(last),
                "strength": strength,
            }
        )

    def _calls_on(self, day: int) -> tuple[Calls, Planted]:
        """The day's calls with the planted ones first, and what was planted."""
        options, people = self._options, self._people
        rng = generator_for(options.seed, "calls", day)
        present = self._presence.start_day(day)
        humans = present[people.kind[present] < MACHINE]
        ordinary = self._answered(day, ordinary_calls(rng, people, present, _WEEK[day % 7]), humans)
        relayed = relayed_calls(rng, people, ordinary, options.relayed_share, humans)
        n_trees = int(rng.poisson(options.rpis * options.subscribers / 1000))
        leaders = np.flatnonzero(people.kind == LEADER)
        circles = Circles(people.contacts, options.leader_contact_share)
        planted = plant_day(rng, humans, leaders, n_trees, options.meeting_share, circles)
        self._presence.spread_news(day, planted.member, planted.member_rpi)
        planted_calls = Calls(planted.caller, planted.callee, planted.start_s, planted.duration_s)
        return join(planted_calls, self._frauds.added_to(join(ordinary, relayed), day, present)), planted

    def _answered(self, day: int, calls: Calls, humans: Ints) -> Calls:
        """Those of the calls that find both people free, and the calls back that do."""
        options, rng = self._options, generator_for(self._options.seed, "free time", day)
        free = FreeTime(rng, options.subscribers, options.busy_share, options.off_share)
        calls = free.allowed(calls)
        return join(calls, free.allowed(returned_calls(rng, calls, options.returned_share, humans)))

    def _is_logged(self, calls: Calls) -> Bools:
        return self._is_customer[calls.caller] | self._is_customer[calls.callee]

    def _describe(self, day: int, planted: Planted, calls: Calls) -> pa.Table:
        """The calls of the day's planted RPIs, with what is true of each RPI."""
        rows = np.flatnonzero((planted.rpi >= 0) & self._is_logged(calls)[: len(planted.rpi)])
        rpi = planted.rpi[rows]
        leader = planted.rpi_leader[rpi]
        table = self._table(day, calls.take(rows))
        return pa.table(
            {
                "day": _dates(np.full(len(rows), day)),
                "rpi": rpi,
                "leader": self._numbers.take(pa.array(leader, mask=leader < 0)),
                "has_meeting": planted.rpi_meets[rpi],
                **{name: table[name] for name in ("caller", "callee", "start")},
            }
        )

    def _table(self, day: int, calls: Calls) -> pa.Table:
        tick_ms = round(1000 * self._options.tick)
        since_midnight = (_DAY_START_MS + 1000 * calls.start_s).astype(np.int64) // tick_ms * tick_ms
        start = FIRST_DAY + np.timedelta64(day, "D") + since_midnight.astype("timedelta64[ms]")
        return pa.table(
            {
                "caller": self._numbers.take(calls.caller),
                "callee": self._numbers.take(calls.callee),
                "start": start if tick_ms % 1000 else start.astype("datetime64[s]"),
                "duration": np.maximum(calls.duration_s, calls.duration_s > 0).astype(np.int32),
            }
        )


def numbered_names(prefix: str, n: int) -> pa.Array:
    """Identifiers that nobody could take for real ones, such as sim-0042."""
    digits = pc.utf8_lpad(pa.array(np.arange(1, n + 1)).cast(pa.string()), len(str(n)), "0")
    return pc.binary_join_element_wise(prefix, digits, "")


def _dates(days: Ints) -> pa.Array:
    return pa.array(FIRST_DAY + days.astype("timedelta64[D]"))
