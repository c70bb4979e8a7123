-- One row per call that belongs to an RPI.
-- build: table per day, bulky
with members_calls as (
    select rpi_id, day, call_id from rpi_nodes where parent_id is not null
    union all
    select unnest(forest.repeats.rpi_id), day, unnest(forest.repeats.call_id) from forests
)

select
    rpi_id,  -- The RPI.
    day,  -- Its day.
    call_id  -- The call.
from members_calls
