-- One row per RPI member and parent who were apart when their RPI ended and were both seen soon after. A large
-- log gives a random 2,000 such pairs.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ, and
-- meet if their first cells within colocation_window_s are the same. The same is asked at the same time of day
-- in the eight weeks before and after, on weekdays or on weekends as the RPI was.
-- build: table
with other_days as materialized (
    select
        rpi_id,
        subscriber_id,
        parent_id,
        days.day,
        checked_at + to_days(days.day - parted_pairs.day) as checked_at
    from parted_pairs
    join days on abs(days.day - parted_pairs.day) between 1 and 56
    where (isodow(days.day) > 5) = (isodow(parted_pairs.day) > 5)
),

usually as (
    select rpi_id, subscriber_id, count(*) as n_days, count(cell) as n_meetings
    from meetings_at('other_days')
    group by rpi_id, subscriber_id
)

select
    rpi_id,  -- The RPI.
    subscriber_id,  -- The member.
    parent_id,  -- Who reached them.
    cell is not null as has_met,  -- Whether they met after the RPI.
    cell,  -- Where.
    coalesce(n_days, 0) as n_other_days,  -- Other days on which they were apart then, and seen soon after.
    coalesce(n_meetings, 0) as n_other_meetings  -- Those of them on which they met.
from parted_pairs
left join usually using (rpi_id, subscriber_id)
order by rpi_id, subscriber_id
