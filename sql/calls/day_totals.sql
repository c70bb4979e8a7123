-- One row per day with a call.
-- build: internal table per day
select
    day,  -- The day.
    count(*) as n_calls,  -- Its calls.
    min(case
        when epoch_us(instant) % 60000000 = 0 then 60
        when epoch_us(instant) % 1000000 = 0 then 1
        when epoch_us(instant) % 1000 = 0 then 1e-3
        else 1e-6
    end) as tick_s  -- The coarsest clock that could have timed them.
from calls
group by day
