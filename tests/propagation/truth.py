"""Scores a build of a simulated log against the truth written beside it."""

from typing import NamedTuple

import calltide

FOUND = """
with planted as (
    select planted.day, rpi, count(*) over (partition by planted.day, rpi) as n_calls, rpi_id
    from read_csv(?) as planted
    left join subscribers as callers on callers.number = caller
    left join subscribers as callees on callees.number = callee
    left join calls on caller_id = callers.subscriber_id
        and callee_id = callees.subscriber_id and started_at = start
    left join rpi_calls using (call_id)
),
pieces as (
    select day, rpi, count(rpi_id) / any_value(n_calls) as share from planted group by day, rpi, rpi_id
)
select count(*), avg((share > 0.5)::integer), avg((share = 1)::integer)
from (select max(share) as share from pieces group by day, rpi)
"""

PRECISION = """
with planted as (select number from read_csv(?) where kind = 'leader')
select
    (select count(*) from planted),
    avg((number in (from planted))::integer) filter (rank <= (select count(*) from planted)),
    avg((number in (from planted))::integer) filter (place <= (select count(*) from planted)),
    count(*) filter (is_significant),
    count(*) filter (is_significant and number not in (from planted))
from (select *, row_number() over (order by strength desc, subscriber_id) as place from leaders)
"""


class Score(NamedTuple):
    """`found`: most of a planted RPI's calls lie in one RPI. `whole`: all do. `precision`: the share of
    planted leaders in as many top ranks as were planted. `n_false`: the significant who were not."""

    n_rpis: int
    found: float
    whole: float
    n_leaders: int
    precision: float
    by_strength: float  # The precision of a ranking by strength alone.
    n_significant: int
    n_false: int


def score(folder, **options):
    log = calltide.simulate(folder / "planted.parquet", truth=True, **options)
    calltide.build(log, folder / "planted.duckdb", only=["rpi_calls", "leaders"], threads=1)
    with calltide.connect(folder / "planted.duckdb") as con:
        rpis = con.execute(FOUND, [str(folder / "planted.truth" / "rpi_calls.csv")]).fetchone()
        leaders = con.execute(PRECISION, [str(folder / "planted.truth" / "subscribers.csv")]).fetchone()
    return Score(*rpis, *leaders)
