-- One row per subscriber with a known cell. Each half hour of the clock counts once, for its commonest cell. Home is the
-- cell with the most half hours at night. Of equals, the first seen wins.
-- own names some rows of interactions.
-- build: inline table macro(own)
with seen as (
    select subscriber_id, time_bucket(interval 30 minutes, started_at) as half_hour, cell, count(*) as n, min(instant) as first_at
    from query_table(own)
    where cell is not null
    group by subscriber_id, half_hour, cell
),

stays as (
    select subscriber_id, half_hour, arg_min(cell, (-n, first_at, cell)) as cell
    from seen
    group by subscriber_id, half_hour
),

per_cell as (
    select
        subscriber_id,
        count(*) as n_stays,
        count(*) filter (is_at_night(half_hour)) as n_at_night,
        min(half_hour) filter (is_at_night(half_hour)) as first_night
    from stays
    group by subscriber_id, cell
),

running as (
    select
        *,
        sum(n_stays) over own as n_all,
        is_in_pareto(n_stays, sum(n_stays) over (own order by n_stays desc rows unbounded preceding), n_all) as is_main
    from per_cell
    window own as (partition by subscriber_id)
)

select
    subscriber_id,
    count(*) as n_cells,
    count(*) filter (is_main) as n_main_cells,
    stable_sum(n_stays * ln(n_all / n_stays)) / sum(n_stays) as cell_entropy,
    arg_min(n_stays, (-n_at_night, first_night)) filter (n_at_night > 0) / sum(n_stays) as home_share
from running
group by subscriber_id
