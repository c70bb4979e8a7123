-- One row per case, with the calls that the subscriber made before the cut-off.
-- build: inline per subscriber
with volumes as (
    select
        subscriber_id,
        cutoff_id,
        min(day) as first_day,
        max(day) as last_day,
        count(*) as active_days_ever,
        count(if(day >= window_start, 1, null)) as active_days,
        sum(if(day >= window_start, n_calls, 0)) as calls,
        sum(if(day >= half_start, n_calls, 0)) as calls_in_half,
        sum(if(day >= quarter_start, n_calls, 0)) as calls_in_quarter,
        sum(if(day >= window_start, talk_s, 0)) / 60 as talk_minutes,
        sum(if(day >= window_start, n_burst_calls, 0)) as burst_calls
    from churn_calling_days
    join churn_cases using (subscriber_id)
    where day < cutoff
    group by subscriber_id, cutoff_id
)

select
    volumes.* exclude (first_day, last_day),
    n_before - first.day_number + 1 as days_known,
    n_before - last.day_number as days_silent
from volumes
join churn_cutoffs using (cutoff_id)
join churn_days as first on first.day = first_day
join churn_days as last on last.day = last_day
