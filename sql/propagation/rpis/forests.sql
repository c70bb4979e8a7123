-- One row per member of each day's RPIs. is_final marks the trees without the whole log's services, and is_known
-- those without the services known on their own day. Nearly all are both.
-- What is not about one member is in the list `summary`, on the first row. As columns of their own these would be
-- mostly NULL, and NULL takes as long to write as a value.
-- build: internal table per day, bulky
with services as (
    select list(subscriber_id) as ids from service_ids
),

grown as (
    select
        day,
        unnest(grow_forests(
            call_lists, links, ids, if(disputed_days.day is null, ids, known_service_ids), rpi_window_s, rpi_min_subscribers
        )) as forest
    from linked_days
    left join disputed_days using (day)
    cross join services
    cross join settings
)

select day, is_final, is_known, unnest(columns(* exclude (day, is_final, is_known)))
from (select day, forest.is_final, forest.is_known, unnest(forest.nodes), [[forest.summary]] as summary from grown)
