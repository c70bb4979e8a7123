-- Do subscribers who pass the area test have other parameters than those who fail? One row per model and parameter.
-- The burst paper finds a difference in the transition probabilities only.
-- build: table
select
    model,  -- threshold or likelihood.
    parameter,  -- t_p, lambda_b, lambda_n, p_bn or p_nb.
    count(*) as n_people,  -- Subscribers tested.
    count(*) filter (not is_rejected) as n_passing,  -- Those whose model is not rejected.
    median(value) filter (not is_rejected) as passing_median,  -- The median among them.
    median(value) filter (is_rejected) as failing_median,  -- The median among the others.
    same_law_p_value(list(value) filter (not is_rejected), list(value) filter (is_rejected)) as p_value  -- Of a two-sample KS test that both groups have one distribution. NULL unless each has two members.
from tested_parameters
where parameter <> 'p_value' and value is not null
group by model, parameter
order by model, parameter
