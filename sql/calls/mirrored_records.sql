-- Incoming rows of phone logs that the caller's phone also logged, within 120 seconds.
-- build: internal table
select
    source_id,  -- The input.
    line,  -- The line in it.
    day  -- The row's day.
from judged_records
where fault is null and logged_by_caller is not null
qualify not logged_by_caller and bool_or(logged_by_caller) over (
    partition by caller_key, callee_key, is_text
    order by instant range between interval 120 seconds preceding and interval 120 seconds following
)
