-- rpi_nodes, as they looked on their own day.
-- build: inline per day
select rpi_id, day, subscriber_id, parent_id, n_children
from forest_nodes
where is_known
