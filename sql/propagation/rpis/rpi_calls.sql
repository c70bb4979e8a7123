-- One row per call that belongs to an RPI.
-- build: table per day, bulky
with members_calls as (
    select rpi_id, day, call_id from rpi_nodes where parent_id is not null
    union all
    select repeat_rpi_id, day, repeat_call_id from forests where is_final and repeat_rpi_id is not null
)

select
    rpi_id,  -- The RPI.
    day,  -- Its day.
    call_id  -- The call.
from members_calls
