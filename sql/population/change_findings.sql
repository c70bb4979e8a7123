-- Whether people's calling is stable, and whether groups of them differ, in plain sentences.
-- build: table
with changed as (
    select
        split,
        count(distinct subscriber_id) as n_people,
        count(distinct subscriber_id) filter (p_value <= alpha / 4) as n_changed  -- In any of four parameters.
    from stability, settings
    where reason is null
    group by split
),

shifts as (
    select split, string_agg(format(
        'the {} {:.0f}% {}',
        case parameter
            when 'lambda_b' then 'rate in bursts is'
            when 'lambda_n' then 'rate outside bursts is'
            when 'p_nb' then 'odds of starting a burst are'
            else 'odds of ending a burst are'
        end,
        100 * abs(median_ratio - 1), if(median_ratio > 1, 'higher', 'lower')
    ), ' and ' order by parameter) as shift
    from stability_summary
    where is_shifted
    group by split
),

sentences (key, position, finding) as (
    select 'stability_' || split, if(split = 'halves', 1, 2), format(
        '{} for {:,} of the {} tested, where chance would give {:.1f}. {}',
        if(split = 'halves', 'The later half of a person''s days differs from the earlier', 'Weekends differ from weekdays'),
        n_changed, counted(n_people, 'person'), alpha * n_people,
        coalesce(
            format('For the median person, {} {}.', shift, if(split = 'halves', 'later on', 'at weekends')),
            'No shift is common to them.'))
    from changed
    left join shifts using (split)
    cross join settings

    union all
    select 'stability_untested', 1, 'Stability was not tested: nobody has a two-state fit on both halves of their days.'
    where not exists (from changed where split = 'halves')

    -- Attributes and their values are the user's own text, which findings do not quote.
    union all
    select 'groups', 3, case
        when not exists (from attributes) then null
        when count(*) = 0 then 'No groups were compared: no attribute parts the subscribers into groups of 5 or more.'
        when not bool_or(is_different) then format('No group differs clearly from the others, in {}.', counted(count(*), 'comparison'))
        else format(
            'A group differs from the others in {:,} of {}, though the attribute need not be the cause. '
            || 'group_comparisons has them.', count(*) filter (is_different), counted(count(*), 'comparison'))
    end
    from group_comparisons
)

select
    key,  -- A short, stable name for the finding.
    position,  -- The order in which to read them.
    finding  -- A plain statement.
from sentences
where finding is not null
order by position
