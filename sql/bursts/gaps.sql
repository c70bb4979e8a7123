-- One row per pair of consecutive outgoing calls within a day.
-- A message to several people counts once. Nights are left out: sleep, not calling behaviour, sets those gaps.
-- build: table per day, bulky
select
    subscriber_id,  -- Who made both calls.
    call_id,  -- The later call.
    day,  -- The day, counted from day_start_hour.
    (micros - lag(micros) over by_caller) / 1e6 as gap_s,  -- Seconds elapsed, start to start. Zero means less than one tick of the log's clock.
    case
        when lag(subscriber_id, 2) over by_caller = subscriber_id and lag(day, 2) over by_caller = day
            then (lag(micros) over by_caller - lag(micros, 2) over by_caller) / 1e6
    end as previous_gap_s,  -- The gap before this one, if the day has one.
    lag(started_at) over by_caller as opened_at  -- When the earlier call started, in local time.
from (select *, epoch_us(instant) as micros from sendings)
window by_caller as (order by subscriber_id, call_id)
qualify lag(subscriber_id) over by_caller = subscriber_id and lag(day) over by_caller = day
order by subscriber_id, call_id  -- They are in this order already, but saying so lets all threads write.
