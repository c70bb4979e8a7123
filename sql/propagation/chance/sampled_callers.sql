-- Who made a call on each of sampled_days, within the sampled hours or not.
-- build: internal table per day
select distinct day, day_index, caller_id as subscriber_id
from on_sampled_days
