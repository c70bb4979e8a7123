-- One row per day, with its calls and their links as lists.
-- DuckDB hands groups of dates to one thread, and groups of timestamps to all.
-- build: inline per day
with day_calls as (
    select
        day::timestamp as midnight,
        {
            call_id: list(call_id),
            caller_id: list(caller_id),
            callee_id: list(callee_id),
            instant: list(epoch_us(instant)),
            duration_s: list(length_s(ring_s, duration_s))
        } as call_lists
    from calls
    group by midnight
),

day_links as (
    select day::timestamp as midnight, {side: list(side), previous_side: list(previous_side)} as links
    from call_links
    group by midnight
)

select midnight::date as day, call_lists, links
from day_calls
left join day_links using (midnight)
