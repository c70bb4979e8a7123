-- One row per disputed day and number that was active on it and was a service by what was known so far.
-- build: internal table
select day, subscriber_id
from service_days
semi join disputed_days using (day)
where is_service_so_far
