-- One row per cut-off and subscriber who is active at it: everyone at the end of the log, and a bounded
-- sample at the others. A subscriber churns by making no call in the following window or, where labels
-- were given, by having a date in it. Someone whose date has passed is not active.
-- build: inline per subscriber, cached
with sampling as (
    select *, max_people / (select n_callers from churn_callers) as chance
    from churn_cutoffs
),

labels as (
    select number, min(churned_on) as churned_on
    from given_churn
    group by number
)

select
    subscriber_id,  -- The subscriber.
    cutoff_id,  -- The cut-off.
    cutoff,  -- The first day that features do not see.
    history_start,  -- First day of the two windows before it.
    window_start,  -- First day of the last window.
    half_start,  -- First day of that window's last half.
    quarter_start,  -- First day of its last quarter.
    eighth_start,  -- First day of its last eighth.
    eighth,  -- Days in an eighth of a window.
    last_call_day,  -- The day of their last call before the cut-off.
    case
        when role = 'score' then null
        when exists (from given_churn) then coalesce(churned_on < outcome_end, false)
        else stays_silent
    end as has_churned  -- The outcome. NULL at the end of the log.
from churn_last_calls
join sampling using (cutoff_id)
join subscribers using (subscriber_id)
left join labels using (number)
cross join settings
where last_call_day >= window_start
    and coalesce(churned_on >= if(role = 'score', (select max(day) + 1 from days), cutoff), true)
    and hash(hash(number, seed) // 16 + cutoff_id) / 2 ** 64 < chance
