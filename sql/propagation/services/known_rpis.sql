-- rpis, as they looked on their own day.
-- build: inline per day
select
    rpi_id,
    day,
    source_id,
    leader_of(n_subscribers, busiest_id, busiest_children) as leader_id,
    n_calls,
    n_subscribers,
    depth,
    topology_of(n_subscribers, source_children, depth) as topology
from (select day, unnest(columns(* exclude (day))) from (select day, unnest(forest.rpis) from known_forests))
