-- The calls again, with each range of days sorted by caller, so that one person's are found without reading the rest.
-- build: internal table per day, bulky
select
    caller_id,  -- Who called.
    call_id,  -- The call.
    day,  -- Its day.
    started_at  -- Its start, in local time.
from calls
order by caller_id, call_id
