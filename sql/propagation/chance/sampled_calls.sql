-- The calls that are compared with chance. They are stored as rows, so that `add` sees that a new day left them alone.
-- build: internal table per day
select day, call_id, caller_id, callee_id, day_index, is_tested, time, length_s(ring_s, duration_s) as duration_s
from on_sampled_days
where is_sampled
