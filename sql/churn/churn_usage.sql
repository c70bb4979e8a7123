-- One row per case, with the calls that the subscriber made before the cut-off.
-- The chance of their silence is that of so many days without a call, if they went on calling on their usual share of
-- days. A day on which the whole log was quiet counts for less.
-- build: inline per subscriber
with volumes as (
    select
        subscriber_id,
        cutoff_id,
        max(days_ago) + 1 as days_known,
        min(days_ago) as days_silent,
        min(full_days_ago) as full_days_silent,
        count(*) as active_days_ever,
        count(if(day >= window_start, 1, null)) as active_days,
        bit_count(bitstring_agg(if(half_windows_ago < 8, half_windows_ago, null), 0, 7)) as active_periods,  -- A quicker count(distinct).
        sum(recent_weight) / 1e6 as recent_activity,
        sum(lasting_weight) / 1e6 as lasting_activity,
        sum(if(day >= window_start, n_calls, 0)) as calls,
        sum(if(day >= half_start, n_calls, 0)) as calls_in_half,
        sum(if(day >= quarter_start, n_calls, 0)) as calls_in_quarter,
        sum(if(day >= window_start, talk_s, 0)) / 60 as talk_minutes,
        sum(if(day >= window_start, n_burst_calls, 0)) as burst_calls
    from churn_calling_days
    join churn_cases using (subscriber_id)
    join churn_past_days using (cutoff_id, day)
    group by subscriber_id, cutoff_id
)

select
    *,
    least((active_days_ever - 0.5) / (days_known - days_silent + 1), 1) as usual_share,
    (1 - usual_share * full_days_silent / greatest(days_silent, 1)) ** days_silent as silence_chance
from volumes
