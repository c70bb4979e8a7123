"""How often the verdict is `relayed`, on simulated people who are active together."""

from collections.abc import Iterator

import pyarrow as pa

import calltide
from bench.harness import WORK, Result
from tests.propagation.traffic import TOGETHER, backwards, together

OUTPUT = WORK / "verdict.duckdb"
RATES = 1.1, 3, 6, 13  # Everyday calls a person a day, before the dial drops or adds some.


def is_relayed(log: pa.Table) -> bool:
    """Shuffled logs only tell shared activity from nothing, so one will do."""
    OUTPUT.unlink(missing_ok=True)
    calltide.build(log, OUTPUT, only="propagation_verdict", null_replicas=1, day_start_hour=4, threads=1)
    return calltide.query(OUTPUT, "select verdict = 'relayed' from propagation_verdict")[0][0].as_py()


def run() -> Iterator[Result]:
    for dial in TOGETHER:
        n = sum(is_relayed(together(dial, seed, RATES[seed % 4])) for seed in range(200))
        yield Result(f"{dial}, no relays, the four rates in turn", f"{n} of 200", "at most 2%", n <= 4)
        for rate in RATES:
            n = sum(is_relayed(together(dial, seed, rate, 0.03)) for seed in range(1000, 1020))
            yield Result(f"{dial}, 3% relayed, {rate} calls a day", f"{n} of 20", "at least 95%", n >= 19)
        n = sum(
            is_relayed(backwards(together(dial, seed, RATES[seed % 4], 0.03))) for seed in range(2000, 2020)
        )
        yield Result(f"{dial}, 3% relayed, played backwards", f"{n} of 20", "none", n == 0)
        n = sum(
            is_relayed(together(dial, seed, RATES[seed % 4], n_calls=10**6)) for seed in range(3000, 3008)
        )
        yield Result(f"{dial}, no relays, 1,000,000 calls", f"{n} of 8")
