-- One row per call that belongs to an RPI.
-- build: table per day, bulky
select
    rpi_id,  -- The RPI.
    day,  -- Its day.
    call_id  -- The call.
from forests
where is_final
