-- One row per subscriber who is active at the end of the log, with their risk of churning.
-- The model is the one of feature set rpi in churn_metrics, refitted with the test cut-off included.
-- build: table per subscriber
with active as (
    select * exclude (cutoff, role, has_churned)
    from churn_features
    where role = 'score'
),

batches as (
    select list(columns(*))
    from active
    group by subscriber_id // 4096
),

scored as materialized (
    select subscriber_id, score_churn(batches, study.card, noun()) as batch
    from batches, churn_study
)

select
    unnest(subscriber_id) as subscriber_id,  -- The subscriber.
    unnest(batch.scores) as score,  -- Probability of churning in the churn_silent_days after the log ends.
    unnest(batch.reasons) as reasons  -- Up to three things that raise their risk, the weightiest first, each beside the median of those who stay.
from scored
