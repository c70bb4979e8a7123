-- One row per day on which a number was active and was a service by its average up to that day.
-- build: inline per day
select subscriber_id, day
from service_days
where is_service_so_far
