-- One row per RPI and member, under either list of services.
-- build: internal view per day
select day, is_final, is_known, rpi_id, call_id, subscriber_id, parent_id, depth, n_children
from internal.forests
where subscriber_id is not null
union all
select day, is_final, is_known, rpi_id, rpi_id, parent_id, null, 0, count(*)::integer
from internal.forests
where depth = 1  -- The source is their parent.
group by day, is_final, is_known, rpi_id, parent_id
