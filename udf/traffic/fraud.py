"""Frauds of a known kind and strength. A duration of 0 is a call that nobody answered."""

from typing import NamedTuple

import numpy as np

from calltide.udf.traffic.batch import Calls, join
from calltide.udf.traffic.people import LEADER, MACHINE, TELESALES
from calltide.udf.types import Floats, Ints

FRAUDS = ("mass_calling", "one_ring", "takeover", "machine")
STRENGTHS = (30, 100, 300)  # Calls in a day.

_SETTLED_DAYS = 10
_HOUR, _DAY = 3600.0, 86_400.0
# The hours after 04:00 within which a run falls, the share of it that is answered, and the share called back.
_RUNS = {
    "mass_calling": ((5, 16), 0.3, 0.03),
    "one_ring": ((0, 20), 0.01, 0.2),
    "takeover": ((19, 24), 0.8, 0.0),
}


def fraud_calls(rng: np.random.Generator, kind: str, caller: int, targets: Ints) -> Calls:
    """One call to each target, and the calls back. A machine makes as many calls, all to the first target."""
    n = len(targets)
    callers = np.full(n, caller)
    if kind == "machine":
        return Calls(callers, np.repeat(targets[:1], n), _machine_starts(rng, n), rng.uniform(5, 15, n))

    (earliest, latest), answered_share, returned_share = _RUNS[kind]
    hours = rng.uniform(0.5, 4)
    start = _HOUR * (rng.uniform(earliest, latest - hours) + rng.uniform(0, hours, n))
    talk_s = np.minimum(rng.lognormal(3.0, 0.7, n) + 1, 600)
    made = Calls(callers, targets, start, np.where(rng.random(n) < answered_share, talk_s, 0))
    back = Calls(targets, callers, start + 60 + rng.exponential(_HOUR / 2, n), talk_s)
    return join(made, back.take(np.flatnonzero((rng.random(n) < returned_share) & (back.start_s < _DAY))))


def _machine_starts(rng: np.random.Generator, n: int) -> Floats:
    """On a beat with a little jitter, or at random around the clock, which takes more calls to show."""
    if n >= 100 and rng.random() < 0.5:
        return rng.uniform(0, _DAY, n)
    span = rng.uniform(6, 23) * _HOUR
    return rng.uniform(0, _DAY - span) + span * (np.arange(n) + rng.uniform(0, 0.05, n)) / n


class Episode(NamedTuple):
    kind: str
    caller: int  # -1 until a line is picked, on the first day.
    first_day: int
    last_day: int
    strength: int


class Frauds:
    """Each machine runs amok once, and each telesales number makes one campaign, of one to three days.

    For each of those numbers, a settled line is taken over or used for a one-ring scam for a day, if there
    is one by then. `done` has the episodes that have started.
    """

    def __init__(self, rng: np.random.Generator, kinds: Ints, n_days: int) -> None:
        self._rng = rng
        self._is_at_risk = kinds < LEADER
        self._days_in_use = np.zeros(len(kinds), dtype=np.int64)
        self._sells = kinds == TELESALES
        self._sales: list[Calls] = []
        self._planned: list[Episode] = []
        self.done: list[Episode] = []
        for owner, pair in {
            MACHINE: ("machine", "takeover"),
            TELESALES: ("mass_calling", "one_ring"),
        }.items():
            for place, person in enumerate(np.flatnonzero(kinds == owner)):
                strength = min(STRENGTHS[place % len(STRENGTHS)], len(kinds) - 1)
                first, other = map(int, rng.integers(n_days // 3, n_days, 2))
                last = min(first + int(rng.integers(3)), n_days - 1)
                self._planned.append(Episode(pair[0], int(person), first, last, strength))
                self._planned.append(Episode(pair[1], -1, other, other, strength))

    def added_to(self, everyday: Calls, day: int, present: Ints) -> Calls:
        """The day's calls with its frauds. A machine that runs amok makes no others."""
        for episode in self._planned:
            if episode.first_day == day:
                self._start(episode, present)
        self._days_in_use[everyday.caller] += 1
        self._sales.append(everyday.take(np.flatnonzero(self._sells[everyday.caller])))
        running = [episode for episode in self.done if episode.last_day >= day]
        if not running:
            return everyday
        frauds = join(*map(self._calls_of, running))
        amok = [episode.caller for episode in running if episode.kind == "machine"]
        return join(
            everyday.take(np.flatnonzero(~np.isin(everyday.caller, amok))),
            frauds.take(np.flatnonzero(np.isin(frauds.caller, present))),
        )

    def _start(self, episode: Episode, present: Ints) -> None:
        if episode.caller < 0:
            lines = present[self._is_at_risk[present] & (self._days_in_use[present] >= _SETTLED_DAYS)]
            if not len(lines):
                return
            episode = episode._replace(caller=int(self._rng.choice(lines)))
            self._is_at_risk[episode.caller] = False
        self.done.append(episode)

    def _calls_of(self, episode: Episode) -> Calls:
        """In a small network telesales soon reach most people, so a campaign starts with the others."""
        tried = np.concatenate([calls.callee[calls.caller == episode.caller] for calls in self._sales])
        n_others = len(self._sells) - 1
        drawn = self._rng.choice(n_others, min(episode.strength + len(tried), n_others), replace=False)
        drawn += drawn >= episode.caller
        targets = drawn[np.argsort(np.isin(drawn, tried), kind="stable")[: episode.strength]]
        return fraud_calls(self._rng, episode.kind, episode.caller, targets)
