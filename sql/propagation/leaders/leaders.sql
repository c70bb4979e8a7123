-- One row per dissemination leader: a fully logged subscriber who led at least one RPI.
--
-- Whoever calls a lot leads many RPIs by accident, so the ranking asks how much of a person's calling spreads
-- something, and how fast. The 50 calls and 20 minutes added to their totals keep one lucky run from the top.
-- build: table
with totals as (
    select
        subscriber_id,
        sum(n_rpis)::bigint as n_rpis,
        count(*) as n_days,
        sum(n_reached)::bigint as n_reached,
        sum(n_reached - n_rpis) / (sum(span_us) / 60e6 + 20) as reached_per_minute
    from leader_days
    group by subscriber_id
),

scored as (
    select *, n_reached / (n_calls + 50) * reached_per_minute as strength
    from totals
    join degrees using (subscriber_id)
)

select
    row_number() over (order by strength desc, n_rpis desc, subscriber_id) as rank,  -- By strength.
    subscriber_id,  -- The leader.
    number,  -- Their number.
    n_rpis,  -- RPIs that they led.
    n_days,  -- Days on which they led one.
    n_reached,  -- Their children, added over those RPIs.
    n_calls,  -- All the calls that they made or took.
    strength,  -- The share of those calls that reached a child, times the children that they reach in a minute.
    degree,  -- Distinct people whom they called or were called by.
    coalesce(degree >= least_degree, false) as is_hub  -- Whether that degree is in the top 5% of fully logged subscribers.
from scored
join subscribers using (subscriber_id)
cross join hub_degree
order by rank
