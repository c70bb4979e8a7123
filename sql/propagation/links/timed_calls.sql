-- The calls, with their starts and ends in microseconds. Logged ringing is part of a call, and what is unknown counts
-- as 0.
-- build: inline per day
select
    *,
    epoch_us(instant) as start_us,
    start_us + (1e6 * (coalesce(ring_s, 0) + coalesce(duration_s, 0)))::bigint as end_us
from calls
