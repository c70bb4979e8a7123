-- One row per fully logged leader and day on which they led: totals over the RPIs that they led.
-- build: internal table per day
with runs as (
    select
        rpis.day,
        leader_id,
        leader_id <> source_id as is_prompted,
        count(*) as n_reached,
        epoch_us(max(instant)) - epoch_us(min(instant)) as span_us
    from rpis
    join rpi_nodes on rpi_nodes.rpi_id = rpis.rpi_id and parent_id = leader_id
    join calls using (call_id)
    semi join subscribers on subscribers.subscriber_id = leader_id and is_fully_logged
    group by rpis.day, rpis.rpi_id, leader_id, source_id
)

select
    day,
    leader_id as subscriber_id,
    count(*) as n_rpis,
    count(*) filter (is_prompted) as n_prompted,
    sum(n_reached)::bigint as n_reached,
    sum(span_us)::bigint as span_us
from runs
group by day, leader_id
