-- One row per dissemination leader: a subscriber who led at least one RPI.
-- build: table
with totals as (
    select subscriber_id, sum(n_rpis)::bigint as n_rpis, count(*) as n_days, sum(n_reached)::bigint as n_reached
    from leader_days
    group by subscriber_id
)

select
    row_number() over (order by n_rpis desc, n_reached desc, subscriber_id) as rank,  -- By RPIs led, then people reached.
    subscriber_id,  -- The leader.
    number,  -- Their number.
    n_rpis,  -- RPIs that they led.
    n_days,  -- Days on which they led one.
    n_reached,  -- Their children, added over those RPIs.
    degree,  -- Distinct people whom they called or were called by.
    coalesce(degree >= least_degree, false) as is_hub  -- Whether that degree is in the top 5%.
from totals
join subscribers using (subscriber_id)
join degrees using (subscriber_id)
cross join hub_degree
order by rank
