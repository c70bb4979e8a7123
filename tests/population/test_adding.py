"""An `add` reaches the fits through the views that they read, and only for those who called."""

import pyarrow.compute as pc

import calltide
from calltide.engine.runner import Runner
from tests.context import callers

TABLES = ["burst_fits", "run_lengths", "bursts", "burst_probabilities"]


def test_an_add_refits_only_those_who_called_and_equals_a_build(tmp_path, monkeypatch):
    log = callers.log_of([callers.excited] * 6, n_days=12)
    is_late = pc.and_(pc.equal(log["caller"], "p1"), pc.greater(pc.day(log["start"]), 11))
    early, late = log.filter(pc.invert(is_late)), log.filter(is_late)
    options = {"only": TABLES, "min_gaps": 30, "threads": 1, "subscribers": "all"}
    whole = calltide.build([early, late], tmp_path / "whole.duckdb", **options).path
    added = calltide.build(early, tmp_path / "added.duckdb", **options).path
    stale, begin_anew = {}, Runner.begin_anew

    def note(self, step, keys, part):
        stale[step.name] = keys and self.con.execute(f"select count(*) from {keys}").fetchone()[0]
        begin_anew(self, step, keys, part)

    monkeypatch.setattr(Runner, "begin_anew", note)
    calltide.add(added, late)
    assert stale["likelihood_fits"] == stale["threshold_fits"] == 1 and stale["bursts"] <= 3
    for table in TABLES:
        assert calltide.query(added, f"from {table} order by all") == calltide.query(
            whole, f"from {table} order by all"
        )
