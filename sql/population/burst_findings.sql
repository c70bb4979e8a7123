-- What the bursts and the population of callers show, in plain sentences.
-- build: table
with burst_totals as (
    select count(*) as n_bursts, sum(n_calls) as n_in_bursts, max(n_calls) as largest
    from bursts
),

classes as (
    select
        sum(n_people)::bigint as n_classed,
        coalesce(sum(share) filter (caller_class = 'weibull'), 0) as weibull_share,
        coalesce(sum(share) filter (caller_class = 'power_law'), 0) as power_law_share
    from caller_class_summary
),

leads as (
    select count(*) filter (kind = 'machine') as n_machines, count(*) filter (kind = 'telesales') as n_telesales
    from unusual_callers
),

sentences as (
    select
        unnest([1, 2, 3, 4]) as position,
        unnest([
            case
                when n_bursts = 0
                    then format('There are no bursts at a threshold of {}. Raise the setting {} to join calls that are further apart.', rule, setting)
                else format(
                    '{:.0f}% of calls fall in bursts, with at most {} between calls. Bursts found: {:,}, the largest of {:,} calls.',
                    100 * n_in_bursts / (select sum(n_calls) from days), rule, n_bursts, largest
                )
            end,
            case
                when n_classed is null
                    then format('Nobody has the {:,} gaps that caller classes and the population figures need. Lower the setting min_gaps to include shorter records.', min_gaps)
                else format(
                    'Gaps follow a Weibull law for {:.0f}% and a power law for {:.0f}% of the subscribers with enough gaps ({:,}).',
                    100 * weibull_share, 100 * power_law_share, n_classed
                )
            end,
            (
                select format(
                    'Bursts of {} calls or more, at a threshold of each caller''s mean gap, are {:.2f} times as common as among memoryless callers; {}.',
                    long_run + 1,
                    ratio,
                    case explained_by
                        when 'people' then 'differences between people are enough to explain them'
                        when 'days' then 'no memory shows within a day, so busy and quiet days may explain them'
                        else 'differences between people and between their days do not explain them all'
                    end
                )
                from superposition
                where scale = 'scaled' and threshold = 1
            ),
            case
                when n_machines + n_telesales = 0 then 'No caller looks like a machine or a telesales number.'
                else format(
                    '{:,} {} unusual: {:,} like a machine and {:,} like a telesales number. These are leads, not proof; unusual_callers gives the reasons.',
                    n_machines + n_telesales, if(n_machines + n_telesales = 1, 'caller looks', 'callers look'), n_machines, n_telesales
                )
            end
        ]) as finding
    from burst_totals, classes, leads, (
        select
            min_gaps,
            if(burst_q is null, 'burst_gap_s', 'burst_q') as setting,
            coalesce(format('{:g} times the caller''s mean gap', burst_q), format('{:g} seconds', burst_gap_s)) as rule
        from settings
    )
)

select
    position,  -- The order in which to read them.
    finding  -- One sentence.
from sentences
where finding is not null
order by position
