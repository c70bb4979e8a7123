-- The RPIs that a number took part in, with its role in each: from rpis_of('number').
-- build: table macro(wanted_number)
select
    rpi_id,
    started_at,
    rpi_role(subscriber_id, leader_id, source_id, n_children) as role,
    n_children,
    n_subscribers,
    rpis.depth,
    topology
from subscribers
join rpi_nodes using (subscriber_id)
join rpis using (rpi_id)
where number = wanted_number::varchar
order by rpi_id
