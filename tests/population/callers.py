"""Simulated callers whose truth is known."""

import numpy as np
import pyarrow as pa

LAWS = {
    "power law": lambda rng, n: 30 * (1 + rng.pareto(1, n)),
    "Weibull": lambda rng, n: 1000 * rng.weibull(0.6, n),
    "Poisson": lambda rng, n: rng.exponential(1000, n),
    "log-normal": lambda rng, n: rng.lognormal(6, 1.5, n),
    "two rates": lambda rng, n: rng.exponential(np.where(rng.random(n) < 0.7, 60, 4000)),
}


def on_clock(gaps, tick):
    """The gaps as a clock with this tick records them."""
    return np.diff(np.floor(np.cumsum(gaps) / tick) * tick)


def as_log(callers, seconds):
    """A table of calls from each caller's index and the seconds after 04:00 on the first day."""
    callees = callers.max() + 1 + np.arange(len(callers)) % 20
    starts = np.datetime64("2024-01-01T04:00") + (seconds * 1000).astype("timedelta64[ms]")
    return pa.table({"caller": callers.astype(str), "callee": callees.astype(str), "start": starts})


def poisson_population(rng, n_people, n_days, exponent=4.7):
    """Memoryless callers whose rates follow a power law, from 20 up to 250 calls a day."""
    rates = 20 * (1 - rng.random(n_people) * (1 - (20 / 250) ** (exponent - 1))) ** (1 / (1 - exponent))
    callers = np.repeat(np.arange(n_people), rng.poisson(rates * n_days))
    return as_log(callers, rng.uniform(0, n_days * 86400, len(callers)))


def reinforced_population(rng, n_people, n_days):
    """Identical callers with memory: the sizes of their 8 bursts a day follow a power law."""
    sizes = np.minimum(rng.zipf(2.5, n_people * n_days * 8), 200)
    burst = np.repeat(np.arange(len(sizes)), sizes)
    place = np.arange(len(burst)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return as_log(burst // (n_days * 8), burst % (n_days * 8) * 10800.0 + 20 * place)
