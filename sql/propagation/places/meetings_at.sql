-- The occasions on which a pair were apart and were both seen soon after, with the cell if they then shared one.
-- `occasions` names a query with rpi_id, subscriber_id, parent_id, day and checked_at.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ, and
-- meet if their first cells within colocation_window_s are the same.
-- build: inline table macro(occasions)
with people as (
    select *, unnest([subscriber_id, parent_id]) as caller_id from query_table(occasions)
),

moves as (
    select
        rpi_id,
        subscriber_id,
        parent_id,
        day,
        checked_at,
        arg_max(cell, call_id) filter (started_at <= checked_at) as last_cell,
        arg_min(cell, call_id) filter (started_at > checked_at) as next_cell
    from calls
    join people using (caller_id, day)
    where cell is not null and epoch(started_at - checked_at) <= (select colocation_window_s from settings)
    group by rpi_id, subscriber_id, parent_id, day, checked_at, caller_id
)

select
    rpi_id,
    subscriber_id,
    parent_id,
    day,
    checked_at,
    if(min(next_cell) = max(next_cell), min(next_cell), null) as cell
from moves
group by rpi_id, subscriber_id, parent_id, day, checked_at
having min(last_cell) <> max(last_cell) and count(next_cell) = 2
