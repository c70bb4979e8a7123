-- Rows that could be read but are not kept. Rows with the same caller, callee and start are one call,
-- unless they have different known durations.
-- build: internal table per day, bulky
with candidates as not materialized (
    select *, hash(caller_key, callee_key, instant) as signature
    from judged_records
    anti join mirrored_records using (source_id, line)
    where fault is null
),

shared_signatures as (
    select signature from candidates qualify signature = lag(signature) over (order by signature)
)

select
    source_id,  -- The input.
    line,  -- The line in it.
    day,  -- The row's day.
    fault as reason  -- Why it is not kept.
from judged_records
where fault is not null
union all
select source_id, line, day, 'logged by both phones'
from mirrored_records
union all
select source_id, line, day, 'repeated row'
from candidates
semi join shared_signatures using (signature)
window same_call as (
    partition by day, caller_key, callee_key, instant, is_text
    order by duration_s nulls last, cell nulls last, ring_s, started_at, source_id, line
)
qualify row_number() over same_call > 1 and (duration_s is null or duration_s = lag(duration_s) over same_call)
