-- One row per call and person through whom it follows an earlier call, services aside. RPIs are grown from these.
--
-- A call follows an earlier call of its day if they share a person, in either role, and it starts at most rpi_window_s
-- after that one ends. Of several such calls of one person only the latest is listed: it follows the others itself.
-- build: table per day, bulky
with chosen_calls as not materialized (
    from personal_calls
)

select
    call_id,  -- The call.
    earlier_call_id,  -- The call that it follows.
    subscriber_id,  -- The person who is in both.
    lag_us / 1e6 as lag_s,  -- Seconds from the earlier call's end to this one's start; negative if they overlap.
    day  -- The day of both.
from links_among('chosen_calls')
