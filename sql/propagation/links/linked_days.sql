-- One row per day, with its calls and their links as lists. is_final marks the row without the whole log's services.
-- A disputed day has a second row, without the services known by then.
-- DuckDB hands groups of dates to one thread, and groups of timestamps to all.
-- build: inline per day
with known_calls as not materialized (
    select timed_calls.*
    from timed_calls
    semi join disputed_days using (day)
    anti join known_services as callers on callers.day = timed_calls.day and callers.subscriber_id = caller_id
    anti join known_services as callees on callees.day = timed_calls.day and callees.subscriber_id = callee_id
),

day_calls as (
    select
        day::timestamp as midnight,
        is_final,
        {call_id: list(call_id), caller_id: list(caller_id), callee_id: list(callee_id)} as call_lists
    from (select *, true as is_final from personal_calls union all select *, false from known_calls)
    group by midnight, is_final
),

day_links as (
    select day::timestamp as midnight, is_final, {call_id: list(call_id), earlier_call_id: list(earlier_call_id)} as links
    from (
        select day, call_id, earlier_call_id, true as is_final from call_links
        union all
        select day, call_id, earlier_call_id, false from links_among('known_calls')
    )
    group by midnight, is_final
)

select midnight::date as day, is_final, call_lists, links
from day_calls
left join day_links using (midnight, is_final)
