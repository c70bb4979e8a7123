-- One row per cut-off and fully logged subscriber who had called by then, with the silence that spans the cut-off.
-- Outsiders have no rows: the log does not show their other calls, so their silence says nothing.
-- build: inline per subscriber, cached
with callers as (
    select subscriber_id, list_sort(list(day)) as calling_days
    from churn_calling_days
    where subscriber_id in (select subscriber_id from subscribers where is_fully_logged)
    group by subscriber_id
),

silences as (
    select
        subscriber_id,
        unnest(calling_days) as last_call_day,
        unnest(list_append(calling_days[2:], date 'infinity')) as next_call_day
    from callers
)

select
    subscriber_id,  -- The subscriber.
    cutoff_id,  -- The cut-off.
    last_call_day,  -- The day of their last call before it.
    next_call_day >= outcome_end as stays_silent  -- Whether they make no call in the window after it. No feature may read this.
from silences
join churn_cutoffs on last_call_day < cutoff and cutoff <= next_call_day
