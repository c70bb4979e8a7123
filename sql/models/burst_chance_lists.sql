-- One row per subscriber with enough gaps: burst_probabilities as lists, for their calls on days that have a gap.
-- build: internal table per subscriber
with inferred as materialized (
    select subscriber_id, burst_chances(gaps, day_sizes, tick_s) as chances
    from gap_lists
    where (select list_contains(models, 'likelihood') from settings)
)

select
    subscriber_id,  -- Who made the calls.
    list_transform(chances.p_burst, lambda p: (1000 * p)::smallint) as p_burst,  -- In thousandths, in call order. NULL where the fit has a reason.
    list_transform(chances.p_burst_gap, lambda p: (1000 * p)::smallint) as p_burst_gap  -- The same.
from inferred
