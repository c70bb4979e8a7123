-- One RPI's members, in order of joining, with who reached each: from rpi_tree(rpi_id).
-- build: table macro(wanted_rpi)
select
    rpi_nodes.subscriber_id,
    members.number,
    rpi_nodes.parent_id,
    parents.number as parent_number,
    rpi_nodes.depth,
    rpi_nodes.n_children,
    calls.started_at as joined_at
from rpi_nodes
join calls using (call_id)
join subscribers as members on members.subscriber_id = rpi_nodes.subscriber_id
left join subscribers as parents on parents.subscriber_id = rpi_nodes.parent_id
where rpi_nodes.rpi_id = wanted_rpi
order by call_id, rpi_nodes.depth
