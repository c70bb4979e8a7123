-- rpi_nodes, as they looked on their own day.
-- build: inline per day
select * replace (nullif(parent_id, -1) as parent_id)
from (select day, unnest(columns(* exclude (day))) from (select day, unnest(forest.nodes) from known_forests))
