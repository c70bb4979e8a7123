-- The days on which a number's average so far and its average over the whole log disagree on whether it is a service.
-- build: internal table
select distinct day
from service_days
where is_service_so_far <> (subscriber_id in (from service_ids))
