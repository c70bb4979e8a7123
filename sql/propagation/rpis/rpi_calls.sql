-- One row per call that belongs to an RPI.
-- build: table per day, bulky
select
    unnest(forest.calls.rpi_id) as rpi_id,  -- The RPI.
    day,  -- Its day.
    unnest(forest.calls.call_id) as call_id  -- The call.
from forests
