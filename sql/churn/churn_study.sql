-- The fitted churn model and its results at the test cut-off. One row, or none if there were too few cases.
-- build: internal table
with cases as (
    select cutoff_id, features.* exclude (cutoff, role)
    from churn_features as features
    join churn_cutoffs using (cutoff)
    where features.role != 'score' and (select is_enough from churn_sample)
),

lists as (
    select list(columns(*))
    from cases
)

select study_churn(subscriber_id, cutoff_id, has_churned, lists, seed) as study  -- The evaluation, the scorecard and its curves.
from lists, settings
where subscriber_id is not null
