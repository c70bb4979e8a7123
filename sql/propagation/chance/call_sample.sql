-- One row with the calls of sampled_days as lists, services left out, or no row if none is to be tested.
-- build: internal table
with on_sampled_days as not materialized (
    select
        calls.*,
        day_index,
        is_tested,
        time_in_day(started_at, day) as time,
        coalesce(time between from_time and to_time, true) as is_sampled
    from calls
    join sampled_days using (day)
    where caller_id not in (from service_ids) and callee_id not in (from service_ids)
),

sampled as (
    select call_id, caller_id, callee_id, day_index, is_tested, time, length_s(ring_s, duration_s) as duration_s
    from on_sampled_days
    where is_sampled
),

people as (
    select subscriber_id, (row_number() over (order by number) - 1)::integer as person
    from subscribers
    where subscriber_id in (select caller_id from sampled union all select callee_id from sampled)
),

call_lists as (
    select
        count(*) filter (is_tested) as n_calls,
        list(call_id) as call_id,
        list(callers.person) as caller,
        list(callees.person) as callee,
        list(day_index) as day,
        list(time) as time,
        list(duration_s) as duration_s
    from sampled
    join people as callers on callers.subscriber_id = caller_id
    join people as callees on callees.subscriber_id = callee_id
),

day_lists as (
    select
        list(day_index) filter (isodow(day) > 5) as weekend_days,
        list(day_index) filter (is_tested) as tested_days
    from sampled_days
),

active_lists as (
    select list(person) as active_caller, list(day_index) as active_day
    from (select distinct caller_id as subscriber_id, day_index from on_sampled_days)
    join people using (subscriber_id)
),

people_lists as (
    select count(*) as n_people, list(person) as person, list(subscriber_id) as subscriber_id from people
)

select
    n_calls,
    n_people,
    struct_pack(
        call_id, caller, callee, day, time, duration_s,
        active_caller, active_day, person, subscriber_id,
        tested_days, weekend_days := coalesce(weekend_days, [])
    ) as lists
from call_lists, day_lists, active_lists, people_lists
where n_calls > 0
