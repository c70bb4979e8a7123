-- One row per RPI member and parent, both fully logged, who were apart when their RPI ended and were both seen soon
-- after. A large log gives a random 2,000 such pairs.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ, and
-- meet if their first cells within colocation_window_s are the same. They are compared with themselves at the
-- same time of day in the eight weeks before and after, on weekdays or on weekends as the RPI was.
-- build: table
with like_days as materialized (
    select
        rpi_id,
        subscriber_id,
        parent_id,
        days.day,
        checked_at + to_days(days.day - parted_pairs.day) as checked_at
    from parted_pairs
    join days on abs(days.day - parted_pairs.day) <= 56
    where (isodow(days.day) > 5) = (isodow(parted_pairs.day) > 5)
),

seen as materialized (
    from whereabouts_at('like_days')
),

visits as (
    select rpi_id, subscriber_id, count_if(side = 1) as by_member, count_if(side = 2) as by_parent
    from (select rpi_id, subscriber_id, unnest([cell, parent_cell]) as cell, unnest([1, 2]) as side from seen)
    where cell is not null
    group by rpi_id, subscriber_id, cell
),

haunts as (
    select
        rpi_id,
        subscriber_id,
        (sum(by_member) * sum(by_parent))::bigint as n_pairings,
        sum(by_member * by_parent) / n_pairings as chance
    from visits
    group by rpi_id, subscriber_id
),

habits as (
    select rpi_id, subscriber_id, count(*) as n_days, count(*) filter (cell = parent_cell) as n_meetings
    from seen
    anti join parted_pairs using (rpi_id, subscriber_id, day)
    where were_apart is not false and cell is not null and parent_cell is not null
    group by rpi_id, subscriber_id
)

select
    rpi_id,  -- The RPI.
    subscriber_id,  -- The member.
    parent_id,  -- Who reached them.
    cell is not null as has_met,  -- Whether they met after the RPI.
    cell,  -- Where.
    n_pairings,  -- Days on which the one was seen at that hour, times the other's. The RPI's day counts too.
    chance,  -- The share of those pairings in which their cells are the same.
    coalesce(n_days, 0) as n_other_days,  -- Other days on which both were seen at that hour, and not together just before.
    coalesce(n_meetings, 0) as n_other_meetings  -- Those of them on which they met.
from parted_pairs
join haunts using (rpi_id, subscriber_id)
left join habits using (rpi_id, subscriber_id)
order by rpi_id, subscriber_id
