-- The further rows of each message to several people: rows with one sender, one start and no duration, on a clock of
-- seconds or finer. Gaps, bursts and models count only the first.
-- build: internal table per day
with untimed as (
    select call_id, caller_id, callee_id, instant, day from calls where coalesce(duration_s, 0) = 0
),

shared_starts as (
    select caller_id, instant, arg_min(callee_id, call_id) as first_callee_id
    from untimed
    group by caller_id, instant
    having count(*) > 1
)

select
    caller_id as subscriber_id,  -- The sender.
    call_id,  -- The row.
    day  -- Its day.
from untimed
join shared_starts using (caller_id, instant)
where callee_id != first_callee_id
    and (select is_fine from fine_clocks) != (caller_id in (select unnest(exceptions) from fine_clocks))
order by subscriber_id, call_id
