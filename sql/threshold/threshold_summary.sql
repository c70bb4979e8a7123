-- One row: how often the threshold model and the burst paper's hypotheses are not rejected at the level alpha.
-- Each share is of the subscribers for whom its tests could be run.
-- build: table
with verdicts as (
    select
        reason is null as is_fitted,
        is_q_at_edge,
        p_value > alpha as passes_area,
        list_transform(hypotheses, lambda test: (test.p_value > alpha)::integer) as passes
    from threshold_results, settings
)

select
    count(*) as n_people,  -- Subscribers with enough gaps.
    count(*) filter (is_fitted) as n_fitted,  -- Those for whom a threshold was found.
    avg(passes[1] * passes[2]) as h1_h2_share,  -- Both kinds of run are geometric. The paper has 0.912.
    avg(passes[3] * passes[4]) as h3_h4_share,  -- Both kinds of gap are exponential. The paper has 0.373.
    avg(passes[1] * passes[2] * passes[3] * passes[4]) as all_four_share,  -- H1 to H4 all hold. The paper has 0.363.
    avg(passes_area::integer) as area_share,  -- The model passes the area test. The paper has 0.4868.
    avg(is_q_at_edge::integer) as edge_share  -- The best q is 0.20 or 4.00, an end of the range searched.
from verdicts
