-- The fitted churn model and its results at the test cut-off. One row, or none if there were too few cases.
-- build: internal table
with cases as (
    select subscriber_id, cutoff_id, has_churned::integer, features.* exclude (subscriber_id, cutoff, role, has_churned)
    from churn_features as features
    join churn_cutoffs using (cutoff)
    where features.role != 'score' and (select is_enough from churn_sample)
),

packed as (
    select flatten(list(list_value(*columns(*))::double[])) as numbers
    from cases
)

select study_churn(numbers, seed) as study  -- The evaluation, the scorecard and its curves.
from packed, settings
where numbers is not null
