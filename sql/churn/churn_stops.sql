-- One row per caller and day on which, seen from some cut-off, they stopped: it has their last call, and lies
-- more than an eighth of a window back. A later call only ends a stop for the cut-offs that come after it.
-- build: internal table per subscriber
select
    subscriber_id,  -- The caller.
    day as last_day,  -- The day of their last call.
    before_eighth & ~lead(in_past, 1, 0) over (partition by subscriber_id order by day) as stopped_at  -- The set of those cut-offs.
from churn_calling_days
join churn_days using (day)
semi join churn_activity using (subscriber_id)
qualify stopped_at != 0
