-- One row: how finely the log's clock ticks.
-- build: table
select coalesce(min(tick_s), 1) as tick_s  -- Seconds: a minute, second, millisecond or microsecond.
from day_totals
