-- subscriber_clocks for those who have tied_rows, who are all that gaps needs it for.
-- build: internal table per subscriber
with made as not materialized (from outgoing semi join tied_rows using (subscriber_id))

select
    subscriber_id,  -- The sender.
    tick_s  -- The tick of their clock, in seconds.
from clocks_of('made')
