"""Commits each piece of work together with a note of it, so that a stopped build can resume."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import duckdb

from calltide.database.session import Connection, one_thread

DONE = "done"  # The name of a step's last part.
UNSAVED_SECONDS = 0.2  # A commit waits for the disk, so quicker pieces share one.


class Journal:
    """One job's finished work, which the draft keeps in `work_done`.

    A step that runs out of memory is added to `cramped`. The steps in there work on one thread.
    """

    def __init__(self, con: Connection, job: str, cramped: set[str]) -> None:
        self.con = con
        self.job = job
        self.cramped = cramped
        self.unsaved_since: float | None = None
        con.execute(
            "create table if not exists internal.work_done (job text, step text, part text, seconds double)"
        )
        con.execute("delete from internal.work_done where job <> ?", [job])
        done = con.execute("select step, list(part) from internal.work_done group by step").fetchall()
        self.done = defaultdict[str, set[str]](set, {name: set(parts) for name, parts in done})

    def parts_of(self, name: str) -> set[str]:
        return set(self.done[name])

    @contextmanager
    def entry(self, name: str, part: str = DONE) -> Iterator[None]:
        """All or nothing. If the block fails, the connection is to be closed, which rolls it back."""
        start = time.perf_counter()
        if self.unsaved_since is None:
            self.con.begin()
            self.unsaved_since = start
        try:
            with one_thread(self.con) if name in self.cramped else nullcontext():
                yield
        except duckdb.OutOfMemoryException:
            self.cramped.add(name)
            raise
        end = time.perf_counter()
        self.con.execute(
            "insert into internal.work_done values (?, ?, ?, ?)", [self.job, name, part, end - start]
        )
        self.done[name].add(part)
        if end - self.unsaved_since >= UNSAVED_SECONDS:
            self.save()

    def save(self) -> None:
        if self.unsaved_since is not None:
            self.con.commit()
            self.unsaved_since = None

    def forget(self, name: str) -> None:
        if self.done.pop(name, None):
            self.con.execute("delete from internal.work_done where step = ?", [name])
