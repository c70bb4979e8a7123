-- One row per case, with the calls that the subscriber made before the cut-off.
-- Every call but a day's first ends a gap, so calls less gaps counts the days with a call.
-- Bursts are cut at burst_gap_s: a threshold scaled by the mean gap would look past the cut-off.
-- build: inline per subscriber
with volumes as (
    select
        subscriber_id,
        cutoff_id,
        max(day) as last_day,
        count(*) as calls_ever,
        count(if(day >= window_start, 1, null)) as calls,
        count(if(day >= half_start, 1, null)) as calls_in_half,
        count(if(day >= quarter_start, 1, null)) as calls_in_quarter,
        sum(if(day >= window_start and duration_s > 0, least(duration_s, 86400), 0)::integer) / 60 as talk_minutes
    from outgoing
    join churn_cases using (subscriber_id)
    where day < cutoff
    group by subscriber_id, cutoff_id
),

repeats as (
    select
        subscriber_id,
        cutoff_id,
        count(*) as gaps_ever,
        count(if(day >= window_start, 1, null)) as gaps,
        count(if(day >= window_start and gap_s <= (select burst_gap_s from settings), 1, null)) as burst_calls
    from gaps
    join churn_cases using (subscriber_id)
    where day < cutoff
    group by subscriber_id, cutoff_id
)

select
    subscriber_id,
    cutoff_id,
    n_before - day_number as days_silent,
    calls - coalesce(gaps, 0) as active_days,
    calls_ever - coalesce(gaps_ever, 0) as active_days_ever,
    calls,
    calls_in_half,
    calls_in_quarter,
    talk_minutes,
    coalesce(burst_calls, 0) as burst_calls
from volumes
join churn_cutoffs using (cutoff_id)
join churn_days on day = last_day
left join repeats using (subscriber_id, cutoff_id)
