"""Frauds planted among the callers of a built log, for the tests and the benchmark."""

from datetime import datetime, time, timedelta

import numpy as np
import pyarrow as pa

from calltide.udf.traffic.fraud import fraud_calls

ATTEMPTS = """
    select caller, callee, started_at as start, if(is_answered, duration_s, 0) as duration from attempts
"""
# The days of each fully logged line, once it has been in use on ten.
LINES = """
    select caller, list(day order by day)[11:]
    from (select distinct caller, day from attempts join subscribers on number = caller where is_fully_logged)
    group by caller having count(*) > 10 order by caller
"""


def fraud_rows(rng, kind, caller, targets, day):
    """(caller, callee, start, duration) rows. The day starts at 04:00."""
    names = [caller, *targets]
    calls = fraud_calls(rng, kind, 0, np.arange(1, len(names)))
    dawn = datetime.combine(day, time(4))
    return [
        (names[one], names[other], dawn + timedelta(seconds=int(start)), float(np.ceil(duration)))
        for one, other, start, duration in zip(*calls, strict=True)
    ]


class RealLog:
    def __init__(self, con):
        self.attempts = con.sql(ATTEMPTS).to_arrow_table()
        self.lines = con.execute(LINES).fetchall()
        self.numbers = [
            number for (number,) in con.execute("select number from subscribers order by 1").fetchall()
        ]

    def planted(self, rng, frauds):
        """The log with a fraud for each (kind, strength), one to a line, and the (number, day) of each.

        Half of those that are no takeover come from a number that the log has never seen.
        """
        rows, truth = [], []
        for (kind, strength), line in zip(frauds, rng.permutation(len(self.lines)), strict=False):
            caller, days = self.lines[line]
            day = days[rng.integers(len(days))]
            if kind != "takeover" and rng.random() < 0.5:
                caller = f"fraud-{line}"
            others = [number for number in self.numbers if number != caller]
            targets = [others[index] for index in rng.choice(len(others), strength, replace=False)]
            rows += fraud_rows(rng, kind, caller, targets, day)
            truth.append((caller, day))
        extra = pa.table(list(zip(*rows, strict=True)), schema=self.attempts.schema)
        return pa.concat_tables([self.attempts, extra]), truth


def with_holiday(con, day):
    """The attempts, where the calls of the two days after `day` are made on it as well as on their own."""
    return con.sql(f"""
        {ATTEMPTS}
        union all
        select * replace (start - to_days((start - interval 4 hours)::date - date '{day}') as start)
        from ({ATTEMPTS} where day - date '{day}' in (1, 2))
    """).to_arrow_table()
