-- Do differences between memoryless people explain the long bursts of the population? One row per threshold.
-- Long runs of high activity are counted against the number expected if each subscriber went on with a fixed
-- probability of their own, and against the number if all shared one.
-- build: table
with tails as (
    select
        scale,
        threshold,
        length,
        sum(n_runs) over longer as observed,
        sum(n_memoryless::decimal(18, 6)) over longer::double as expected,
        sum(n_runs) over every_length as n_all,
        1 - n_all / sum(n_runs * length) over every_length as pooled_probability,
        max(n_people) over longer as n_people
    from run_lengths
    where run = 'e_h'
    window
        every_length as (partition by scale, threshold),
        longer as (partition by scale, threshold order by length desc)
)

select
    scale,  -- fixed: the threshold is in seconds. scaled: it is in each subscriber's mean gaps.
    threshold,  -- The longest gap of a high-activity call.
    length as long_run,  -- The least e_h that counts as long: the last that 1% of memoryless runs, and at least 10, reach.
    observed::bigint as n_long,  -- Long runs in the log.
    expected as n_memoryless,  -- Long runs expected of memoryless subscribers who differ.
    n_all * pooled_probability ** (length - 1) as n_identical,  -- Long runs expected of memoryless subscribers who are all alike.
    observed / expected as ratio,  -- n_long over n_memoryless. Near 1, differences between people explain the tail.
    (observed - expected) / sqrt(expected) as excess_z,  -- The excess in Poisson deviations, which errs towards 0. Above 2.33 it is significant at 1%.
    n_people  -- At least this many subscribers have a long run.
from tails
where length > 1 and expected >= greatest(0.01 * n_all, 10)
qualify length = max(length) over (partition by scale, threshold)
order by scale, threshold
