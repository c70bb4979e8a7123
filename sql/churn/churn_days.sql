-- One row per day, numbered so that days on which logging failed are stepped over.
-- build: internal table
select
    day,  -- The day.
    cast(count(*) filter (not is_missing) over (order by day) as integer) as day_number  -- Logged days up to and including it.
from days
