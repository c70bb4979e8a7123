-- The model behind churn_scores, which adds one curve per feature: one row per feature and point of its curve.
-- Related features share their effect, so read their curves together.
-- build: table
select
    point.feature,  -- The feature's column in churn_features.
    point.value,  -- A value of it.
    point.log_odds  -- What that value adds to the log odds of churning, against the median of those who stay.
from (select unnest(study.curves) as point from churn_study)
