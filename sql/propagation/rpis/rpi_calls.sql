-- One row per call that belongs to an RPI.
-- build: table per day, bulky
with members_calls as (
    select rpi_id, day, call_id from rpi_nodes where parent_id is not null
    union all
    select unnest(summary[1].repeats.rpi_id), day, unnest(summary[1].repeats.call_id)
    from forests
    where is_final and summary is not null
)

select
    rpi_id,  -- The RPI.
    day,  -- Its day.
    call_id  -- The call.
from members_calls
