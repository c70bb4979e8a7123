-- One row per call that belongs to an RPI.
-- build: view per day
select
    rpi_id,  -- The RPI.
    day,  -- Its day.
    call_id  -- The call.
from internal.forests
where is_final
