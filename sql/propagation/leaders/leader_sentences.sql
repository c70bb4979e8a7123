-- The findings about leaders.
-- build: inline
with totals as (
    select
        count(*) as n_leaders,
        count_if(is_significant) as n_significant,
        count_if(is_mass_sender) as n_mass_senders,
        sum(n_rpis * is_hub::integer) / sum(n_rpis) as hubs_share
    from leaders
    having n_leaders > 0
),

stable as (
    select
        min(reason) as reason,
        list(100 * observed order by statistic) as observed,
        list(100 * by_activity order by statistic) as by_activity
    from leader_stability
)

select
    'leaders' as key,
    format(
        '{} led an RPI, and {} out from their own ordinary calling{}.',
        counted(n_leaders, 'subscriber'),
        case n_significant when 0 then 'none stands' when 1 then '1 stands' else format('{:,} stand', n_significant) end,
        if(n_significant > 0, format(', at a false discovery rate of {:g}%', 100 * alpha), '')
    ) as finding
from totals, settings
union all
select 'mass_senders', format('Ranked last, for sending to many numbers that never call back: {}.', counted(n_mass_senders, 'mass sender'))
from totals
where n_mass_senders > 0
union all
select 'hubs', format('Hubs, the 5% of subscribers with the most contacts, led {:.0f}% of those RPIs.', 100 * hubs_share)
from totals, hub_degree
where least_degree is not null
union all
select
    'leader_stability',
    coalesce(
        'The stability of leaders was not measured. ' || reason,
        format(
            'The leaders of 3 days and of the next 14 overlap by {:.0f}%, {:.0f}% and {:.0f}% on the three measures, against {:.0f}%, {:.0f}% and {:.0f}% for people who called as much; bursty habits alone make a gap of a few points.',
            observed[1], observed[2], observed[3], by_activity[1], by_activity[2], by_activity[3]
        )
    )
from totals, stable
