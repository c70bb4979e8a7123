-- rpis, as they looked on their own day. No later call can change them: services are judged by their average so far.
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
from forests
where is_known and rpi_id is not null
