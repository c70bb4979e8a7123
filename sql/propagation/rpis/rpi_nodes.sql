-- One row per RPI and member: the tree along which information could have flowed. A member's parent is the
-- other party of the RPI's first call that involves them, whichever of the two dialled.
-- build: table per day, bulky
select
    unnest(forest.nodes.rpi_id) as rpi_id,  -- The RPI.
    day,  -- Its day.
    unnest(forest.nodes.subscriber_id) as subscriber_id,  -- The member.
    nullif(unnest(forest.nodes.parent_id), -1) as parent_id,  -- Who reached them; NULL for the source.
    unnest(forest.nodes.depth) as depth,  -- Steps from the source.
    unnest(forest.nodes.n_children) as n_children,  -- Members whom they reached directly.
    unnest(forest.nodes.call_id) as call_id  -- The RPI's first call that involves them.
from forests
