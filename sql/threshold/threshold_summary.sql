-- One row: how often the threshold model and the burst paper's hypotheses are not rejected at the level alpha.
-- Each share is of the subscribers for whom its tests could be run. paper_comparison has the paper's beside them.
-- build: table
with verdicts as (
    select
        reason is null as is_fitted,
        is_q_at_edge,
        test.p_value > alpha as passes_area,
        list_transform(hypotheses, lambda one: (one.p_value > alpha)::integer) as passes
    from threshold_fits
    join threshold_tests using (subscriber_id)
    cross join settings
)

select
    count(*) as n_people,  -- Subscribers with enough gaps.
    count(*) filter (is_fitted) as n_fitted,  -- Those for whom a threshold was found.
    avg(passes[1] * passes[2]) as h1_h2_share,  -- Both kinds of run are geometric.
    avg(passes[3] * passes[4]) as h3_h4_share,  -- Both kinds of gap are exponential.
    avg(passes[1] * passes[2] * passes[3] * passes[4]) as all_four_share,  -- H1 to H4 all hold.
    avg(passes_area::integer) as area_share,  -- The model passes the area test.
    avg(is_q_at_edge::integer) as edge_share,  -- The best q is 0.20 or 4.00, an end of the range searched.
    count(passes_area) as n_tested,  -- Those with a verdict of the area test.
    case
        when (select not list_contains(models, 'threshold') from settings) then 'not_chosen'
        when n_people = 0 then 'too_few_gaps'
        when (select alpha * (replicas + 1) < 1 from settings) then 'too_few_replicas'
        when n_tested = 0 then 'untestable'
        else 'tested'
    end as status  -- tested, or why the shares say nothing: not_chosen, too_few_gaps, too_few_replicas or untestable.
from verdicts
