-- One row per day with a call.
-- build: internal table per day
with times as (
    select day, started_at, instant, count(*) as n_calls
    from calls
    group by all
)

select
    day,  -- The day.
    sum(n_calls)::bigint as n_calls,  -- Its calls.
    count(*) as n_times,  -- Their different start times.
    tick_of(started_at, instant) as tick_us  -- The coarsest clock that could have timed them, in microseconds.
from times
group by day
