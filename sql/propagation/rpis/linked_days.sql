-- One row per day, with its calls and their links as lists.
-- build: inline per day
with day_calls as (
    select
        day,
        {
            call_id: list(call_id),
            caller_id: list(caller_id),
            callee_id: list(callee_id),
            instant: list(epoch_us(instant)),
            started_at: list(epoch_us(started_at)),
            duration_s: list(length_s(ring_s, duration_s))
        } as call_lists
    from calls
    group by day
),

day_links as (
    select day, {side: list(side), previous_side: list(previous_side)} as links
    from call_links
    group by day
)

select day, call_lists, links
from day_calls
left join day_links using (day)
