-- One row: the part of the log in which churn is studied. It ends where the whole log collapses, if it does.
-- build: internal table
with callers as (
    select day, count(*) as n_callers
    from churn_calling_days
    where subscriber_id in (select subscriber_id from subscribers where is_fully_logged)
    group by day
),

calendar as (
    select
        list(day order by day) as logged,
        list(dayofweek(day) order by day) as weekdays,
        list(coalesce(n_callers, 0) order by day) as n_callers
    from days
    left join callers using (day)
    where not is_missing
),

judged as materialized (
    select logged, coalesce(days_before_collapse(weekdays, n_callers, churn_silent_days), 0) as n_logged
    from calendar, settings
)

select
    n_logged,  -- Logged days in it.
    coalesce(len(logged), 0) - n_logged as n_collapsed,  -- Logged days after it.
    coalesce(logged[n_logged + 1], (select max(day) + 1 from days)) as end_day  -- The day after it.
from judged
