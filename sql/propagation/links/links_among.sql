-- The links between the calls of a query that has the columns of timed_calls.
--
-- A call is open until rpi_window_s after its end. Each of a call's two people links it to the latest of their earlier
-- calls that day that is still open when it starts. Nearly always that is their previous call, or there is none.
-- build: inline table macro(chosen_calls)
with sides as (
    select day, call_id, caller_id as subscriber_id, start_us, end_us from query_table(chosen_calls)
    union all
    select day, call_id, callee_id, start_us, end_us from query_table(chosen_calls)
),

successions as materialized (
    select *, lag(call_id) over own_day as earlier_call_id, lag(end_us) over own_day as earlier_end_us
    from sides
    window own_day as (partition by subscriber_id, day order by call_id)
    qualify earlier_call_id is not null
),

reach as (
    select (1e6 * rpi_window_s)::bigint as window_us from settings
),

-- Only a call that outlasts the next can be open when a later one is closed.
long_calls as (
    select subscriber_id, day, earlier_call_id as long_call_id, earlier_end_us as long_end_us
    from successions
    where earlier_end_us > end_us
)

select day, call_id, subscriber_id, earlier_call_id, start_us - earlier_end_us as lag_us
from successions
where lag_us <= (from reach)
union all
select day, call_id, subscriber_id, max(long_call_id), arg_max(start_us - long_end_us, long_call_id)
from successions
join long_calls using (subscriber_id, day)
where start_us - earlier_end_us > (from reach) and long_call_id < call_id and start_us - long_end_us <= (from reach)
group by day, call_id, subscriber_id
