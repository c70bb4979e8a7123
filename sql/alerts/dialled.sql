-- One row per attempt, answered or not. Numbers go by their key, since one that nobody ever answers has no id.
-- build: inline per day
select callers.number_key as caller_key, callees.number_key as callee_key, instant, started_at, duration_s, true as is_answered, day
from calls
join subscriber_keys as callers on callers.subscriber_id = caller_id
join subscriber_keys as callees on callees.subscriber_id = callee_id
union all
select caller_key, callee_key, instant, started_at, null, false, day
from unanswered_calls
