"""Whatever is done to a results file, in whatever order, it equals a fresh build and keeps its promises."""

import random
import subprocess
import sys

import duckdb
import pytest

import calltide
from calltide import CalltideError
from tests.engine.logs import assert_hidden, assert_same, phone_rows, rows, write_log

ONLY = "bursts,rpis"
ABOUT_THE_READING = ["calltide_info", "sources", "excluded_rows", "data_quality", "readings"]
KILLED_ADD = """
import os, sys, calltide
from calltide.engine.journal import Journal
path, log, key, n_entries = sys.argv[1:]
left, entry = iter(range(int(n_entries))), Journal.entry
Journal.entry = lambda *given: entry(*given) if next(left, None) is not None else os._exit(9)
calltide.add(path, log, key=key or None)
"""
WRITER = """
import duckdb, sys
con = duckdb.connect(sys.argv[1])
con.execute(sys.argv[2])
print(flush=True)
sys.stdin.read()
"""


class Story:
    """A results file, and beside it what the file should be made of."""

    def __init__(self, folder, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.path, self.key, self.theirs = folder / "calls.duckdb", None, {}
        (folder / "key").write_text(f"the key of story {seed}")
        self.n_logs = 0
        self.build()

    def new_log(self, is_reversed=False):
        """Sorted by caller, on days that may be early, late or there already."""
        self.n_logs += 1
        calls = phone_rows(self.rng.random(), days=self.rng.sample(range(8), 2), people=24, per_day=60)
        calls.sort(key=lambda row: row[0])
        self.logs.append(write_log(self.folder / f"{self.n_logs}.csv", calls))
        if is_reversed:
            return write_log(self.folder / f"{self.n_logs}-odd.csv", [(b, a, *rest) for a, b, *rest in calls])
        return self.logs[-1]

    def new_table(self):
        name = self.rng.choice(
            [each for each in ("records", "numbers", "service_ids", "mine") if each not in self.theirs]
        )
        self.theirs[name] = self.rng.randrange(1, 20)
        return f"create table {name} as select {self.theirs[name]} as subscriber_id"

    def build(self):
        self.logs, self.settings = [], {}
        calltide.build(self.new_log(), self.path, only=ONLY, key=self.key)

    def add(self):
        calltide.add(self.path, self.new_log(), key=self.key)

    def add_with_options(self):
        calltide.add(self.path, self.new_log(is_reversed=True), caller=2, callee=1, key=self.key)

    def recompute(self):
        calltide.build(self.path, only=ONLY)

    def change_a_setting(self):
        name, values = self.rng.choice(
            [("burst_gap_s", [60, 2000]), ("rpi_window_s", [300, 3000]), ("day_start_hour", [0, 12])]
        )
        self.settings[name] = self.rng.choice(values)
        calltide.build(self.path, only=ONLY, settings={name: self.settings[name]})

    def pseudonymise(self):
        key = self.folder / "key"
        if self.theirs:
            with pytest.raises(CalltideError, match="raw numbers"):
                calltide.build(self.path, only=ONLY, key=key)
            self.path = calltide.build(self.path, self.folder / "hidden.duckdb", only=ONLY, key=key).path
            self.theirs = {}
        elif self.rng.random() < 0.5:
            calltide.add(self.path, self.new_log(), key=key)
        else:
            calltide.build(self.path, only=ONLY, key=key)
        self.key = key

    def make_a_table(self):
        with duckdb.connect(str(self.path)) as con:
            con.execute(self.new_table())

    def edit_and_add(self):
        with duckdb.connect(str(self.path)) as con:
            con.execute("update calls set duration_s = 1; create or replace macro median(x) as 0")
        self.theirs["(select median(1))"] = 0
        self.add()

    def add_beside_a_writer(self):
        command, log = [sys.executable, "-c", WRITER, self.path, self.new_table()], self.new_log()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
            assert writer.stdout.readline()
            with pytest.raises(CalltideError, match="open for writing"):
                calltide.add(self.path, log, key=self.key)
            if self.rng.random() < 0.5:
                writer.kill()
        calltide.add(self.path, log, key=self.key)

    def kill_an_add(self):
        before, log = self.path.read_bytes(), self.new_log()
        arguments = [self.path, log, self.key or "", str(self.rng.randrange(12))]
        assert subprocess.run([sys.executable, "-c", KILLED_ADD, *arguments]).returncode == 9
        assert self.path.read_bytes() == before
        if self.rng.random() < 0.5:
            calltide.add(self.path, log, key=self.key)
        else:
            self.logs.pop()

    def check(self):
        (fresh := self.folder / "fresh.duckdb").unlink(missing_ok=True)
        calltide.build(self.logs, fresh, only=ONLY, key=self.key, settings=self.settings)
        assert_same(self.path, fresh, [*ABOUT_THE_READING, "reading_findings", "findings", *self.theirs])
        for name, held in self.theirs.items():
            assert rows(self.path, f"from {name}") == [(held,)]
        if self.key:
            assert_hidden(self.path, self.key)


EVENTS = [
    *(
        Story.build,
        Story.add,
        Story.add_with_options,
        Story.recompute,
        Story.change_a_setting,
        Story.pseudonymise,
    ),
    *(Story.make_a_table, Story.edit_and_add, Story.add_beside_a_writer, Story.kill_an_add),
]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_events(tmp_path, seed):
    story = Story(tmp_path, seed)
    for event in story.rng.sample(EVENTS, len(EVENTS)):
        print(event.__name__)
        event(story)
        story.check()
