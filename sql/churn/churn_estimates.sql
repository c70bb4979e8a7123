-- One row per metric of a model, and per gain over its baseline, with its bootstrap interval. A NULL segment is everyone.
-- build: internal view
select unnest(study.evaluation.estimates, recursive := true)
from internal.churn_study
