-- One row: the part of the log in which churn is studied. It ends where the whole log collapses, if it does.
-- build: internal table
with calendar as (
    select
        list(day order by day) as logged,
        list(dayofweek(day) order by day) as weekdays,
        list(n_callers order by day) as n_callers
    from churn_days
    where not is_missing
),

judged as materialized (
    select logged, coalesce(days_before_collapse(weekdays, n_callers, churn_silent_days), 0) as n_logged
    from calendar, settings
)

select
    n_logged,  -- Logged days in it.
    coalesce(len(logged), 0) - n_logged as n_collapsed,  -- Logged days after it.
    coalesce(logged[n_logged + 1], (select max(day) + 1 from churn_days)) as end_day  -- The day after it.
from judged
