-- Each day's RPIs, members, repeated calls and counts of offspring. The four lists run down the rows side by side,
-- padded with NULL, because DuckDB can neither write nor read a row of very long lists in pieces.
-- is_final marks the trees without the whole log's services, and is_known those without the services known on
-- their own day. Nearly all are both.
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
from (select day, unnest(forest, max_depth := 2) from grown)
