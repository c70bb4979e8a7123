-- One row per input row, as parsed, with its start as timestamps. stored_records explains the other columns.
-- build: internal view per day
select
    source_id as source_id,
    line as line,
    part as part,
    caller_key as caller_key,
    callee_key as callee_key,
    logged_by_caller as logged_by_caller,
    make_timestamp(epoch_s * 1000000 + micros) as instant,  -- The start, on a clock that never changes.
    make_timestamp((epoch_s + ahead_s) * 1000000 + micros) as started_at,  -- The start, in local time.
    ring_s as ring_s,
    duration_s as duration_s,
    cell as cell,
    is_text as is_text,
    is_text_by_minute as is_text_by_minute,
    call_key as call_key,
    is_forwarded as is_forwarded,
    reason as reason,
    day as day
from internal.stored_records
