-- Do differences between memoryless people explain the long bursts of the population? One row per threshold.
-- Long runs of high activity are counted against the number expected if each subscriber's were geometric, with a mean of
-- their own. If there are too many, each day's runs are compared with that day reshuffled: memory makes them less
-- equal, which shows best in the number of runs of one call.
-- build: table
with tails as (
    select
        scale,
        threshold,
        length,
        sum(n_runs) over longer::bigint as observed,
        sum(n_memoryless::decimal(18, 6)) over longer::double as memoryless,
        sum(n_runs) over every_length as n_all,
        sum(n_runs) filter (length = 1) over every_length as singles,
        max(n_reshuffled) filter (length = 1) over every_length as reshuffled_singles,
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
    observed as n_long,  -- Long runs in the log.
    memoryless as n_memoryless,  -- Long runs expected of memoryless subscribers.
    observed / memoryless as ratio,  -- n_long over n_memoryless. It falls below 1 where many runs last until the day ends.
    (singles - reshuffled_singles) / sqrt(nullif(reshuffled_singles * (1 - reshuffled_singles / n_all), 0)) as memory_z,  -- The excess of runs of one call over the reshuffled days, in binomial deviations, which errs towards 0.
    case
        when observed <= memoryless + 2.33 * sqrt(memoryless) then 'people'
        when memory_z > 2.33 then 'memory'
        else 'days'
    end as explained_by,  -- people: differences between them suffice, at the 1% level. memory: they do not, and runs are not memoryless even within a day. days: they do not, but no memory shows within a day.
    n_people  -- At least this many subscribers have a long run.
from tails
where length > 1 and memoryless >= greatest(0.01 * n_all, 10)
qualify length = max(length) over (partition by scale, threshold)
order by scale, threshold
