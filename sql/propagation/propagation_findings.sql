-- What the analysis of propagation found, in plain sentences.
-- build: table
with found as (
    select if(
        count(*) = 0,
        'No RPI was found. Lower rpi_min_subscribers or raise rpi_window_s to find smaller or slower ones.',
        format(
            'RPIs (rapid chains of calls among {} or more people): {:,}, with {:.1f}% of the calls. The commonest shape is {} ({:.0f}%).',
            (select rpi_min_subscribers from settings),
            sum(n_rpis)::bigint,
            100 * (select sum(n_calls) from rpis) / (select sum(n_calls) from days),
            arg_max(topology, (n_rpis, topology)),
            100 * max(share)
        )
    ) as finding
    from rpi_topologies
),

chance as (
    select case
        when expected is null
            then 'Propagation was not tested against chance: no caller is active on two weekdays or on two weekend days.'
        when observed = 0 then 'No call was relayed to a third person within rpi_window_s.'
        else format(
            'Calls are relayed to a third person {} ({}), {}.{}',
            coalesce(format('{:.2f} times as often as by chance', ratio), 'although they never are by chance'),
            p_in_words(p_value),
            case
                when p_value <= alpha then 'which is more than coincidence'
                when 1 / (null_replicas + 1) > alpha then 'but null_replicas is too low for a verdict at alpha'
                else 'which coincidence can explain'
            end,
            if(
                (select count(from_time) > 0 from sampled_days) or n_days < (select count(*) from rpi_days),
                format(' The test used a sample of {:,} calls; raise null_sample_calls for more.', n_calls),
                ''
            )
        )
    end as finding
    from propagation_tests, settings
    where statistic = 'relays'
),

percolation as (
    select format(
        'Trees percolate: the largest RPI of each day holds {:.0f}% of the calls. Lower rpi_window_s to tell events apart.',
        100 * observed
    ) as finding
    from propagation_tests
    where statistic = 'giant_share' and observed >= 0.25 and n_calls >= 100 * n_days
),

led as (
    select format(
        'People who led an RPI: {:,}, of whom {:.0f}% are hubs (the top 5% by contacts).',
        count(*),
        100 * avg(is_hub::integer)
    ) as finding
    from leaders
    having count(*) > 0
),

stable as (
    select coalesce(
        'The stability of leaders was not measured. ' || reason,
        format(
            'The leaders of any 3 days head {:.0f}% of the led RPIs of the next 14, against {:.0f}% if leaders were drawn at random.',
            100 * observed,
            100 * baseline
        )
    ) as finding
    from leader_stability
    where statistic = 'S3' and exists (from leaders)
),

met as (
    select coalesce(
        'Co-location was not tested. ' || reason,
        format(
            'After an RPI, {:.1f}% of the pairs who were apart ({:,} checked) are next seen in one cell, against {:.1f}% at that hour on other days ({}), {}.',
            100 * observed,
            n_pairs,
            100 * expected,
            p_in_words(p_value),
            case verdict
                when 'meetings' then 'so RPIs do precede meetings'
                when 'too_few' then 'but they are seen too seldom for a verdict'
                else 'which coincidence can explain'
            end
        )
    ) as finding
    from colocation
    where exists (from rpis) and exists (from calls where cell is not null)
),

services as (
    select format(
        'Left out of RPIs as services: {}.',
        string_agg(counted(n, if(reason = 'short code', reason, reason || ' number')), ', ' order by reason)
    ) as finding
    from (select reason, count(*) as n from service_numbers group by reason)
    having count(*) > 0
)

select
    key,  -- A short, stable name for it.
    position,  -- The order in which to read them.
    finding  -- The sentence.
from (
    select 'rpis' as key, 1 as position, finding from found
    union all select 'relay_verdict', 2, finding from chance
    union all select 'percolation', 3, finding from percolation
    union all select 'leaders', 4, finding from led
    union all select 'leader_stability', 5, finding from stable
    union all select 'colocation', 6, finding from met
    union all select 'services', 7, finding from services
)
order by position
