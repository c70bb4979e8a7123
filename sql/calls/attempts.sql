-- One row per call that was tried, answered or not. Somebody who was never reached is here and not in subscribers.
-- build: view per day
select
    callers.number as caller,  -- Who called.
    callees.number as callee,  -- Who was called.
    calls.started_at as started_at,  -- The start, in local wall-clock time.
    calls.day as day,  -- The day, counted from day_start_hour.
    true as is_answered,  -- Whether it is in calls.
    calls.call_id as call_id,  -- The call, or NULL if it was not answered.
    calls.duration_s as duration_s  -- Seconds, or NULL if unknown or not answered.
from calls
join subscribers as callers on callers.subscriber_id = calls.caller_id
join subscribers as callees on callees.subscriber_id = calls.callee_id
union all
select callers.number, callees.number, tried.started_at, tried.day, false, null, null
from internal.unanswered_calls as tried
join internal.numbers as callers on callers.number_key = tried.caller_key
join internal.numbers as callees on callees.number_key = tried.callee_key
