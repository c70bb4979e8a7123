-- rpis, as they looked on their own day. No later call can change them: services are judged by their average so far.
-- build: inline per day
select rpi_id, day, source_id, leader_id, n_calls, n_subscribers, depth, topology
from forest_rpis
where is_known
