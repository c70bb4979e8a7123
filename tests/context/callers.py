"""Callers in whom one known thing, or nothing, sets the time of the next call."""

import numpy as np
import pyarrow as pa

DAY = 86_400


def steady(rng, rate, span):
    """Seconds since 04:00 on the first day, and durations that have no bearing on them."""
    times = np.sort(rng.uniform(0, span, rng.poisson(rate * span)))
    return times, rng.lognormal(4, 1, len(times))


def rhythmic(rng, rate, span):
    """Poisson calls whose rate follows the hour, with a peak of the person's own."""
    times, durations = steady(rng, 2 * rate, span)
    kept = rng.random(len(times)) < 0.5 + 0.48 * np.cos(2 * np.pi * (times - rng.normal(40_000, 3600)) / DAY)
    return times[kept], durations[kept]


def excited(rng, rate, span):
    """A Hawkes process: each call has 0.4 children, about two minutes later."""
    generations = [steady(rng, 0.6 * rate, span)[0]]
    while len(generations[-1]):
        parents = np.repeat(generations[-1], rng.poisson(0.4, len(generations[-1])))
        generations.append(parents + rng.exponential(120, len(parents)))
    times = np.sort(np.concatenate(generations))
    return times[times < span], rng.lognormal(4, 1, np.sum(times < span))


def hanging_up(rng, rate, span):
    """Nobody dials while talking, and for 25 seconds after hanging up they are likely to."""
    n = int(3 * rate * span)
    durations, quick = np.rint(rng.lognormal(4, 1, n)), rng.exponential(60, n)
    waits = np.where(quick < 25, quick, 25 + rng.exponential(1.5 / rate, n))
    times = np.cumsum(durations + waits) - durations - waits + rng.exponential(1 / rate)
    return times[times < span], durations[times < span]


def reordered(caller):
    """The same gaps, with each day's in rising order."""

    def sort(rng, rate, span):
        times, durations = caller(rng, rate, span)
        days = np.split(times, np.flatnonzero(np.diff(times // DAY)) + 1)
        return np.concatenate([day[0] + np.cumsum([0, *np.sort(np.diff(day))]) for day in days]), durations

    return sort


def log_of(callers, n_days=40, calls_per_day=12, seed=0):
    """For each of `callers` a person, p0, p1 and so on, with a rate of their own. They call each other."""
    rng = np.random.default_rng(seed)
    people = [caller(rng, calls_per_day / DAY * rng.lognormal(0, 0.3), n_days * DAY) for caller in callers]
    who = np.repeat(np.arange(len(people)), [len(times) for times, _ in people])
    times, durations = map(np.concatenate, zip(*people, strict=True))
    callees = (who + rng.integers(1, 6, len(who))) % max(len(people), 6)
    return pa.table(
        {
            "caller": np.char.add("p", who.astype(str)),
            "callee": np.char.add("p", callees.astype(str)),
            "start": np.datetime64("2024-01-01T04:00:00") + times.astype("timedelta64[s]"),
            "duration": np.ceil(durations),
        }
    )
