-- One row per pair of consecutive outgoing calls within a day.
-- Nights are left out: sleep, not calling behaviour, sets those gaps.
-- build: table per day, bulky
select
    caller_id as subscriber_id,  -- Who made both calls.
    call_id,  -- The later call.
    day,  -- The day, counted from day_start_hour.
    (micros - lag(micros) over same_day) / 1e6 as gap_s,  -- Seconds elapsed, start to start. Zero means less than one tick of the log's clock.
    (lag(micros) over same_day - lag(micros, 2) over same_day) / 1e6 as previous_gap_s,  -- The gap before this one, if the day has one.
    cast(row_number() over same_day - 1 as integer) as position,  -- 1 for the subscriber's first gap of the day, 2 for the next.
    lag(started_at) over same_day as opened_at  -- When the earlier call started, in local time.
from (select *, epoch_us(instant) as micros from calls)
window same_day as (partition by caller_id, day order by call_id)
qualify gap_s is not null
