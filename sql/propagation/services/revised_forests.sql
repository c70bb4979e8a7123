-- The RPIs as they looked at the time, for each day on which a number's average so far and its average over
-- the whole log disagree on whether it is a service.
-- build: internal table per day
with disputed as (
    select day, list(subscriber_id) filter (is_service_so_far) as left_out
    from service_days
    group by day
    having bool_or(is_service_so_far <> (subscriber_id in (select subscriber_id from service_ids)))
)

select day, forest_of(call_lists, links, left_out) as forest
from linked_days
join disputed using (day)
