-- One row per number in the file given as --churn-labels.
-- build: internal table, loaded, always
select
    null::varchar as number,  -- Who left.
    null::date as churned_on  -- When.
