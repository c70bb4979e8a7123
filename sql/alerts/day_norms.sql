-- One row per day: how everyone called. The means are geometric, so that a few numbers cannot move them.
-- build: internal table per day
select
    day,  -- The day.
    count(*) as n_callers,  -- Numbers that tried to call.
    exp(stable_avg(ln(n_attempts))) as typical_attempts,  -- Their mean attempts.
    exp(stable_avg(ln(n_callees))) as typical_callees,  -- The mean count of different numbers that they tried.
    bool_or(has_seconds) as has_seconds  -- Whether the clock is finer than minutes.
from dialling_days
group by day
