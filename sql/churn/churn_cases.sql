-- One row per cut-off and subscriber who is active at it: everyone at the end of the log, and a bounded
-- sample at the others. A subscriber churns by making no call in the following window or, where labels
-- were given, by having a date in it. Someone whose date has passed is not active.
-- build: internal table per subscriber, reads all of churn_activity
with sampling as (
    select *, max_people / (select count(*) from churn_activity) as chance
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
    flag,  -- Its bit in a set of cut-offs.
    cutoff,  -- The first day that features do not see.
    history_start,  -- First day of the two windows before it.
    window_start,  -- First day of the last window.
    half_start,  -- First day of that window's last half.
    quarter_start,  -- First day of its last quarter.
    n_before - first_day_number + 1 as days_known,  -- Logged days from their first call to the cut-off.
    case
        when role = 'score' then null
        when exists (from given_churn) then coalesce(churned_on < outcome_end, false)
        else returns_at & flag = 0
    end as has_churned  -- The outcome. NULL at the end of the log.
from churn_activity
join subscribers using (subscriber_id)
left join labels using (number)
join sampling on active_at & flag != 0
cross join settings
where coalesce(churned_on >= cutoff, true)
    and hash(hash(number, seed) // 16 + cutoff_id) / 2 ** 64 < chance
