-- One row per subscriber with enough gaps: burst_probabilities as lists, for their calls on days that have a gap.
-- build: internal table per subscriber
with inferred as materialized (
    select subscriber_id, stored_burst_chances(fit.stored, gaps, day_sizes, tick_s) as chances
    from likelihood_fits
    join gap_lists using (subscriber_id)
)

select
    subscriber_id,  -- Who made the calls.
    chances[1]::smallint[] as p_burst,  -- In thousandths, in call order. NULL where the fit has a reason.
    chances[2]::smallint[] as p_burst_gap  -- The same.
from inferred
