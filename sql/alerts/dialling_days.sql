-- One row per number and day on which it tried to call.
-- build: inline per day, cached
select
    day,
    caller_key as number_key,
    count(*)::integer as n_attempts,
    count(distinct callee_key)::integer as n_callees,
    count(*) filter (is_night(started_at))::integer as n_at_night,
    bool_or(second(started_at) <> 0) as has_seconds
from dialled
group by day, caller_key
