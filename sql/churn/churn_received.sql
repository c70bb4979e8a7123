-- One row per case whose subscriber received a call in the two windows before the cut-off.
-- build: inline per subscriber
select
    subscriber_id,
    cutoff_id,
    count(if(day >= window_start, 1, null)) as calls_received,
    count(if(day >= quarter_start, 1, null)) as received_in_quarter,
    max(day) as last_received_on
from incoming
join churn_cases using (subscriber_id)
where day >= history_start and day < cutoff
group by subscriber_id, cutoff_id
