-- One row per case, with the calls that the subscriber made in the window before the cut-off.
-- Bursts are cut at burst_gap_s: a threshold scaled by the mean gap would look past the cut-off.
-- build: inline per subscriber
with daily_calls as (
    select
        subscriber_id,
        cutoff_id,
        day,
        any_value(day >= half_start) as is_in_half,
        any_value(day >= quarter_start) as is_in_quarter,
        count(*) as n_calls,
        sum(cast(least(coalesce(duration_s, 0), 86400) as integer)) as talk_s
    from outgoing
    join churn_cases using (subscriber_id)
    where day >= window_start and day < cutoff
    group by subscriber_id, cutoff_id, day
),

volumes as (
    select
        subscriber_id,
        cutoff_id,
        max(day) as last_day,
        count(*) as active_days,
        cast(sum(n_calls) as bigint) as calls,
        cast(sum(if(is_in_half, n_calls, 0)) as bigint) as calls_in_half,
        cast(sum(if(is_in_quarter, n_calls, 0)) as bigint) as calls_in_quarter,
        sum(talk_s) / 60 as talk_minutes
    from daily_calls
    group by subscriber_id, cutoff_id
),

bursting as (
    select subscriber_id, cutoff_id, count(*) as burst_calls
    from gaps
    join churn_cases using (subscriber_id)
    where day >= window_start and day < cutoff and gap_s <= (select burst_gap_s from settings)
    group by subscriber_id, cutoff_id
)

select
    subscriber_id,
    cutoff_id,
    n_before - day_number as days_silent,
    active_days,
    calls,
    calls_in_half,
    calls_in_quarter,
    talk_minutes,
    coalesce(burst_calls, 0) as burst_calls
from volumes
join churn_cutoffs using (cutoff_id)
join churn_days on day = last_day
left join bursting using (subscriber_id, cutoff_id)
