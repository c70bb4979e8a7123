-- One row per cut-off and fully logged subscriber who had called by then, with the silence that spans the cut-off.
-- Outsiders have no rows: the log does not show their other calls, so their silence says nothing.
-- build: inline per subscriber, cached
with silences as (
    select
        subscriber_id,
        day as last_call_day,
        lead(day, 1, date 'infinity') over (partition by subscriber_id order by day) as next_call_day
    from churn_calling_days
    where subscriber_id in (select subscriber_id from subscribers where is_fully_logged)
)

select
    subscriber_id,  -- The subscriber.
    cutoff_id,  -- The cut-off.
    last_call_day,  -- The day of their last call before it.
    next_call_day >= outcome_end as stays_silent  -- Whether they make no call in the window after it. No feature may read this.
from silences
join churn_cutoffs on last_call_day < cutoff and cutoff <= next_call_day
