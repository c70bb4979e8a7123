-- The calls, with their starts and ends in microseconds.
-- build: inline per day
select *, epoch_us(instant) as start_us, end_in_us(instant, ring_s, duration_s) as end_us
from calls
