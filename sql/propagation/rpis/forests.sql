-- One row per day, with its RPIs as lists. A disputed day also has them as they looked at the time.
-- build: internal table per day, bulky
select
    linked_days.day,
    forest_of(call_lists, links, (select list(subscriber_id) from service_ids)) as forest,
    if(disputed_days.day is null, null, forest_of(call_lists, links, known_service_ids)) as forest_as_known
from linked_days
left join disputed_days on disputed_days.day = linked_days.day
