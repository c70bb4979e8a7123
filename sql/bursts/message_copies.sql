-- The further rows of each message to several people: rows with one sender, one start and no duration, on a clock of
-- seconds or finer. Gaps, bursts and models count only the first.
-- build: internal table per day
select
    subscriber_id,  -- The sender.
    call_id,  -- The row.
    day  -- Its day.
from tied_rows
where (select is_fine from fine_clocks) != (subscriber_id in (select unnest(exceptions) from fine_clocks))
order by subscriber_id, call_id
