-- One row per day, with its RPIs as lists.
-- build: internal table per day, bulky
select day, forest_of(call_lists, links, (select list(subscriber_id) from service_ids)) as forest
from linked_days
