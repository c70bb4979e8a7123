-- One row per metric of a feature set, and per gain over the set before it, with its bootstrap interval.
-- build: inline
select unnest(study.evaluation.estimates, recursive := true)
from churn_study
