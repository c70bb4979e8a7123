"""Builds steps in order, a range of days or subscribers at a time."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from calltide.database.quoting import identifier
from calltide.database.session import Connection, free_memory, value
from calltide.database.udfs import Udfs
from calltide.engine import partitions, steps
from calltide.engine.catalog import add_comments, define
from calltide.engine.changes import EVERY_KEY, Changes, Keys, among
from calltide.engine.journal import DONE, Journal
from calltide.engine.partitions import WHOLE, Partitioner, query_for
from calltide.engine.planning import is_read_by_subscriber, views_under
from calltide.engine.progress import Progress
from calltide.engine.sql_files import Step
from calltide.engine.tasks import Task
from calltide.errors import CalltideError, StoppedError
from calltide.udf.ahead import compiling_ahead

SORT_FROM_RANGES = 4


class Runner:
    """Runs steps in this process."""

    calls_dir: str | None = None  # Where call-level tables are kept, if not in the file.

    def __init__(self, con: Connection, memory: int, progress: Progress) -> None:
        self.con = con
        self.memory = memory
        self.partitioner = Partitioner(con, memory)
        self.progress = progress
        self.udfs = Udfs(con)
        self.held: set[str] = set()  # The `cached` views whose rows are at hand, under their own names.
        con.execute(  # For the steps that must fit in memory in one piece.
            f"set variable memory = {memory}; set variable bytes_per_call = {partitions.BYTES_PER_CALL}"
        )

    def open_job(self, job: str, folder: Path, is_incremental: bool, cramped: set[str]) -> None:
        """Start or resume work on the draft. An incremental job recomputes only what is stale."""
        self.staging = folder / "staging"
        self.changes = Changes(self.con) if is_incremental else None
        self.journal = Journal(self.con, job, cramped)

    def map_tasks(self, task: Task, items: Sequence[Any]) -> Iterable[Any]:
        with self.con.cursor() as cursor:  # Its default database is in memory, not the draft.
            yield from (task(cursor, item) for item in items)

    def is_up_to_date(self, step: Step) -> bool:
        if "loaded" in step.traits or DONE in self.journal.parts_of(step.name):
            return True
        return self.changes is not None and step.kind == "table" and not self.changes.is_stale(step.name)

    def check(self, step: Step) -> None:
        """Stop at a check's first complaint. One with a key sees only the keys that will be computed."""
        stale = self.changes.stale_keys(step.guarded) if self.changes and step.key else EVERY_KEY
        for complaint, can_resume in self.con.execute(
            query_for(self.con, step, among(step.key, stale))
        ).fetchall():
            raise StoppedError(complaint) if can_resume else CalltideError(complaint)

    def run_all(self, plan: list[Step]) -> None:
        has_spare_core = value(self.con, "select current_setting('threads') > 1")
        with compiling_ahead(name for each in plan for name in each.udfs if has_spare_core):
            for position, each in enumerate(plan, 1):
                self.run(each)
                for name in sorted(self.held):
                    if not any(name in views_under(later.name) for later in plan[position:]):
                        self.release(name)
        self.journal.save()

    def run(self, step: Step) -> None:
        if step.udfs:
            self.journal.save()  # Freeing memory may fail, which would undo an open transaction.
        if step.kind == "check":
            self.check(step)
        elif step.place == "inline":
            self.udfs.register(step.udfs)
            define(self.con, step)
        elif self.is_up_to_date(step):
            return
        elif step.kind == "table":
            if step.udfs:  # What they allocate is outside DuckDB's limit.
                free_memory(self.con, self.memory)
            self.udfs.register(step.udfs)
            self.fill(step)
        else:
            with self.journal.entry(step.name):
                define(self.con, step)

    def fill(self, step: Step) -> None:
        stale = self.changes.stale_keys(step.name) if self.changes else EVERY_KEY
        self.hold_inputs(step, stale)
        parts = self.partitioner.conditions(step)
        if stale is not EVERY_KEY:
            has_stale = "select exists (from (select key as {} from {}) where {})"
            parts = [part for part in parts if value(self.con, has_stale.format(step.key, stale, part))]
            parts = [f"{part} and {among(step.key, stale)}" for part in parts]
        finished = self.journal.parts_of(step.name)
        is_resumed = bool(finished) and finished <= set(parts)
        waiting = [part for part in parts if not (is_resumed and part in finished)]
        with (
            self.progress.bar(step.name, len(parts), len(parts) - len(waiting)) as bar,
            self.progress.watch_compiling(bar) if self.udfs.registered else nullcontext(),
        ):
            self.udfs.on_row = bar.within_part
            self.start(step, parts)
            for part in waiting:
                with self.journal.entry(step.name, DONE if part == waiting[-1] else part):
                    if part == parts[0] and not is_resumed:
                        self.begin_anew(step, stale, part)
                    else:
                        self.insert(step, part)
                bar.finish_part()

    def hold_inputs(self, of: Step, stale: Keys) -> None:
        """Compute once the `cached` views that a step reads, unless it needs only some of their keys."""
        for each in map(steps.step, of.needs):
            if each.kind != "table" and each.name not in self.held:
                keys = stale if each.key == of.key and each.name in of.sliced_inputs else EVERY_KEY
                self.hold_inputs(each, keys)
                if "cached" in each.traits and keys is EVERY_KEY:
                    with self.journal.entry(each.name, "held"):
                        self.hold(each, self.partitioner.conditions(each))
                    self.held.add(each.name)

    def hold(self, view: Step, parts: list[str]) -> None:
        name = f"temp.main.{identifier(view.name)}"
        self.con.execute(
            f"drop view if exists {name}; create temp table {name} as from ({view.sql}\n) limit 0"
        )
        # Or else each range of subscribers would read back all the days from the disk.
        is_sorted = len(parts) >= SORT_FROM_RANGES and is_read_by_subscriber(view)
        for part in parts:
            rows = f"from ({query_for(self.con, view, part, self.held)}\n)"
            self.con.execute(f"insert into {name} {rows} {'order by subscriber_id' * is_sorted}")

    def release(self, name: str) -> None:
        self.con.execute(f"drop table temp.main.{identifier(name)}")
        self.held.remove(name)

    def begin_anew(self, step: Step, stale: Keys, part: str) -> None:
        """Replace the stale rows by those of the first part."""
        self.journal.forget(step.name)
        if stale is EVERY_KEY:
            self.create(step, part)
        else:
            self.con.execute(f"delete from results.{step.path} where {among(step.key, stale)}")
            self.insert(step, part)

    def create(self, step: Step, part: str) -> None:
        self.con.execute(
            f"create or replace table results.{step.path} as {query_for(self.con, step, part, self.held)}"
        )
        add_comments(self.con, step, "table")

    def load(self, step: Step) -> None:
        """Build a step from what only this connection can see."""
        self.create(step, WHOLE)

    def start(self, step: Step, parts: list[str]) -> None:
        """Called before a step's parts are inserted, for a runner that works ahead."""

    def insert(self, step: Step, part: str = WHOLE) -> None:
        self.con.execute(f"insert into results.{step.path} {query_for(self.con, step, part, self.held)}")
