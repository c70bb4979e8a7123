-- One row: how many fully logged subscribers made a call.
-- build: internal table
select count(*) as n_callers  -- Their number.
from churn_last_calls
where cutoff_id = 0
