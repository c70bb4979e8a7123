"""Cuts a step into ranges of days or subscribers that fit in memory, and writes the query for one range."""

import re
from collections.abc import Container
from functools import cached_property
from itertools import pairwise
from math import ceil

from calltide.database.quoting import identifier, literal
from calltide.database.session import Connection, column, value
from calltide.engine.catalog import columns_of
from calltide.engine.sql_files import Step
from calltide.engine.steps import step, steps_with

WHOLE = "true"
BYTES_PER_CALL = 300  # What the hungriest step needs for each call of its range.
MOST_CALLS = 4_000_000  # Larger ranges are no faster, and lose more when a build is stopped.
COSTLY_KEYS = 400


def keyed_inputs(con: Connection, of: Step) -> list[Step]:
    """The inputs that are cut to a step's range."""
    return [each for each in map(step, sorted(of.sliced_inputs)) if of.key in columns_of(con, each)]


def query_for(con: Connection, of: Step, condition: str, held: Container[str] = ()) -> str:
    """The step's SELECT, with its keyed inputs hidden behind their rows that meet the condition."""
    if condition == WHOLE:
        return of.sql

    def cut(each: Step) -> str:
        """A view that is not `held` is cut at its own inputs, as DuckDB may not carry a filter so far."""
        rows = each.path
        if each.kind == "view" and each.name in held:
            rows = f"temp.main.{identifier(each.name)}"
        elif each.kind == "view" and each.key == of.key:
            rows = f"({query_for(con, each, condition, held)})"
        return f"from {rows} where {condition}"

    slices = [f"{each.name} as not materialized ({cut(each)})" for each in keyed_inputs(con, of)]
    sql = re.sub(
        r"\b(from|join) internal\.", r"\1 ", of.sql
    )  # A stored view names the schema, past the slices.
    return f"with {', '.join(slices)} from ({sql}\n)"


class Partitioner:
    """Ranges of about equal work. A cluster asks for at least one for each of its `workers`."""

    def __init__(self, con: Connection, memory: int, workers: int = 1) -> None:
        self.con = con
        self.memory = memory
        self.most_calls = min(memory // (2 * BYTES_PER_CALL), MOST_CALLS)  # Whole days make ranges uneven.
        self.workers = workers
        self.known_cuts: dict[str, list[object]] = {}

    def weights(self, key: str) -> str:
        """A query for each `key` and its `weight`, its share of the work."""
        return next(each.sql for each in steps_with("weights") if each.key == key)

    @cached_property
    def n_ranges(self) -> int:
        n_rows = value(self.con, f"select coalesce(sum(weight), 1) from ({self.weights('day')})")
        return ceil(n_rows / self.most_calls / self.workers) * self.workers

    def conditions(self, of: Step) -> list[str]:
        """SQL conditions on the step's key that every value meets exactly once."""
        if not of.key:
            return [WHOLE]
        if of.key not in self.known_cuts:
            self.known_cuts[of.key] = self.cuts(self.weights(of.key), self.n_ranges)
        cuts = self.known_cuts[of.key]
        if "costly" in of.traits:
            cuts = sorted({*cuts, *self.costly_cuts(of)})  # type: ignore[type-var]
        if not cuts:
            return [WHOLE]
        bounds = [literal(cut) for cut in cuts]
        between = [f"{of.key} >= {low} and {of.key} < {high}" for low, high in pairwise(bounds)]
        return [f"{of.key} < {bounds[0]}", *between, f"{of.key} >= {bounds[-1]}"]

    def costly_cuts(self, of: Step) -> list[object]:
        shared = " intersect ".join(
            f"select {of.key} as key from {each.path}" for each in keyed_inputs(self.con, of)
        )
        keys = f"select distinct key, 1 as weight from ({shared})"
        n_ranges = ceil(value(self.con, f"select count(*) from ({keys})") / COSTLY_KEYS)
        return self.cuts(keys, n_ranges if self.workers == 1 else max(n_ranges, 6 * self.workers))

    def cuts(self, weights: str, n_ranges: int) -> list[object]:
        """The first key of each range after the first."""
        if n_ranges <= 1:
            return []
        return column(
            self.con,
            f"""
            select min(key) as first_key
            from (
                select key, (sum(weight) over (order by key) - weight / 2) / sum(weight) over () as share
                from ({weights})
            )
            group by floor(? * share) order by first_key offset 1
            """,
            n_ranges,
        )
