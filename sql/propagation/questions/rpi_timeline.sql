-- One RPI's calls in order: from rpi_timeline(rpi_id).
-- build: table macro(wanted_rpi)
select call_id, callers.number as caller, callees.number as callee, started_at, duration_s, cell
from rpi_calls
join calls using (call_id)
join subscribers as callers on callers.subscriber_id = caller_id
join subscribers as callees on callees.subscriber_id = callee_id
where rpi_id = wanted_rpi
order by call_id
