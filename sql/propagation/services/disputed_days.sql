-- The days on which a number's average so far and its average over the whole log disagree on whether it is a
-- service, each with the services known by then.
-- build: internal table
select day, list_sort(list(subscriber_id) filter (is_service_so_far)) as known_service_ids
from service_days
group by day
having bool_or(is_service_so_far <> (subscriber_id in (from service_ids)))
