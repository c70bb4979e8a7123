-- The calls of sampled_days, services left out.
-- build: inline per day
select
    calls.*,
    day_index,
    is_tested,
    time_in_day(started_at, day) as time,
    coalesce(time between from_time and to_time, true) as is_sampled
from calls
join sampled_days using (day)
where caller_id not in (from service_ids) and callee_id not in (from service_ids)
