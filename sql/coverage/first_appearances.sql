-- When each number first appears in a range of days. How the days were cut decides the rows, but not each number's
-- earliest, and a day that is computed again finds all that it held before.
-- build: internal table per day
with roles as (
    select caller_key as number_key, logged_by_caller is not false as is_logged, instant, day
    from judged_records
    where fault is null
    union all
    select callee_key, logged_by_caller is not true, instant, day
    from judged_records
    where fault is null
)

select
    number_key,  -- The entry in numbers.
    is_logged,  -- Whether the row is from an operator's log or their own phone's.
    min(instant) as first_at,  -- The first such row's start.
    arg_min(day, instant) as day  -- Its day.
from roles
group by number_key, is_logged
