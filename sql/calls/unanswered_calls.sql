-- One row per call that was tried and not answered, under the same rules as calls.
-- build: internal table per day
select
    caller_key,  -- The caller in numbers.
    callee_key,  -- The callee in numbers.
    logged_by_caller,  -- Whose phone logged it. NULL in an operator's log.
    instant,  -- The start, on a clock that never changes.
    started_at,  -- The start, in local time.
    day  -- The day of the start.
from records
anti join exclusions using (source_id, line, part)
where reason = 'unanswered' and instant is not null and not is_other_kind(is_text)
order by instant
