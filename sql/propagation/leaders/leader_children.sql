-- One row per RPI that a fully logged subscriber led, and member whom they reached directly.
-- build: internal table per day
select rpis.day, leader_id as subscriber_id, rpis.rpi_id, leader_id <> source_id as is_prompted, rpi_nodes.subscriber_id as child_id, instant
from rpis
join rpi_nodes on rpi_nodes.rpi_id = rpis.rpi_id and parent_id = leader_id
join calls using (call_id)
semi join subscribers on subscribers.subscriber_id = leader_id and is_fully_logged
