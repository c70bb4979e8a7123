-- One row per day, with the sets of cut-offs in whose windows it lies. A set is a sum of flags, so that
-- one pass over the calls serves every cut-off.
-- build: internal table
with numbered as (
    select day, count(*) filter (not is_missing) over (order by day) as day_number
    from days
)

select
    day,  -- The day.
    cast(day_number as integer) as day_number,  -- Logged days up to and including it.
    bit_or(if(day < cutoff, flag, 0)) as in_past,  -- Cut-offs that come after it.
    bit_or(if(day < eighth_start, flag, 0)) as before_eighth,  -- Those whose last eighth of a window does.
    bit_or(if(day >= window_start and day < cutoff, flag, 0)) as in_window,  -- Those whose last window holds it.
    bit_or(if(day >= half_start and day < cutoff, flag, 0)) as in_half,  -- Those whose last half window does.
    bit_or(if(day >= quarter_start and day < cutoff, flag, 0)) as in_quarter,  -- Those whose last quarter does.
    bit_or(if(day >= cutoff and day < outcome_end, flag, 0)) as in_outcome  -- Those whose following window does.
from numbered, churn_cutoffs
group by day, day_number
