-- The answered rows of both kinds that pass every rule but the setting kinds.
-- build: internal view per day
select
    records.caller_key as caller_key,  -- The caller in numbers.
    records.callee_key as callee_key,  -- The callee in numbers.
    records.logged_by_caller as logged_by_caller,  -- Whose phone logged it. NULL in an operator's log.
    records.instant as instant,  -- The start, on a clock that never changes.
    records.started_at as started_at,  -- The start, in local time.
    records.ring_s as ring_s,  -- Seconds before the answer.
    records.duration_s as duration_s,  -- Seconds.
    records.cell as cell,  -- The caller's cell.
    records.is_text or (select kinds = 'texts' and not are_told from settings, internal.told_kinds) as is_text,  -- Whether it is a text message.
    records.day as day  -- The day of the start.
from internal.records
anti join internal.exclusions using (source_id, line, part)
where records.reason is null
