"""Whom `context` credits, and the size and power of the tests, on simulated callers."""

from collections.abc import Iterator

import numpy as np

import calltide
from bench.harness import WORK, Result
from calltide.udf.hmm.study import best_process_test
from tests.context import callers
from tests.hmm import oracle

N_CALLERS = 600
CAUSES = {
    callers.steady: None,
    callers.rhythmic: "rhythm",
    callers.excited: "self_excitation",
    callers.hanging_up: "duration",
}
CREDITS = """
    select term, credit, credit_low, credit_high from context_gains
    where comparison = 'left_out' and term not in ('all', 'history')
"""
P_VALUES = """
    select p_value, process_p_value from model_tests join subscribers using (subscriber_id)
    where p_value is not null and number[2:]::integer < ?
"""


def rows(log: object, table: str, sql: str, *values: object) -> list[tuple]:
    path = WORK / "context.duckdb"
    path.unlink(missing_ok=True)
    calltide.build(log, path, only=table, models="context", subscribers="all", threads=1)
    with calltide.connect(path) as con:
        return con.execute(sql, values).fetchall()


def size(work: str, p_values: np.ndarray) -> Result:
    loose, strict = np.mean(p_values <= 0.05), np.mean(p_values <= 0.01)
    return Result(
        f"{work}: rejected at 5% / 1%", f"{loose:.1%} / {strict:.1%}", "3-7%", 0.03 <= loose <= 0.07
    )


def power(work: str, p_values: np.ndarray) -> Result:
    share = np.mean(p_values <= 0.05)
    return Result(f"{work}: rejected at 5%", f"{share:.1%}", "over 90%", share > 0.9)


def credits_of_context() -> Iterator[Result]:
    for caller, cause in CAUSES.items():
        credits = rows(callers.log_of([caller] * 100), "context_gains", CREDITS)
        figure = ", ".join(
            f"{term} {mean:.3f} ({low:.3f} to {high:.3f})" for term, mean, low, high in credits
        )
        is_met = all(low > 0 if term == cause else low <= 0 <= high for term, _, low, high in credits)
        yield Result(f"Credits, {caller.__name__} callers", figure, f"only {cause}", is_met)


def of_context() -> Iterator[Result]:
    for caller in CAUSES:
        area, process = np.transpose(
            rows(callers.log_of([caller] * N_CALLERS), "model_tests", P_VALUES, N_CALLERS)
        )
        yield size(f"context, process, {caller.__name__} callers", process)
        yield size(f"context, area, {caller.__name__} callers", area)._replace(target="", met=None)
    log = callers.log_of([callers.reordered(callers.excited)] * 50 + [callers.excited] * 150)
    yield power(
        "context, process, a quarter in rising order", np.array(rows(log, "model_tests", P_VALUES, 50))[:, 1]
    )


def of_best() -> Iterator[Result]:
    truths = {"2 states": oracle.TWO_STATES, "3 states": oracle.THREE_STATES, "5 states": oracle.REDIALLER}
    for name, states in truths.items():
        for n_gaps, tick in (300, 1.0), (1500, 1.0), (1500, 60.0):
            sample = list(oracle.sample(oracle.caller_of(states), N_CALLERS, n_gaps, tick))
            work = f"best, process, {name}, {n_gaps:,} gaps, tick {tick:g} s"
            yield size(work, oracle.p_values(best_process_test, sample))
            rising = [(oracle.in_rising_order(gaps, days), days, tick) for gaps, days, _ in sample[:100]]
            yield power(f"{work}, in rising order", oracle.p_values(best_process_test, rising))


def run() -> Iterator[Result]:
    yield from credits_of_context()
    yield from of_context()
    yield from of_best()
