-- rpi_nodes, as they looked on their own day.
-- build: inline per day
select rpi_id, day, subscriber_id, nullif(parent_id, -1) as parent_id, n_children
from forests
where is_known and rpi_id is not null
