-- Where a pair were next seen after each of some moments, and whether they were apart then.
-- `occasions` names a query with rpi_id, subscriber_id, parent_id, day and checked_at.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ. The
-- next cell is the first within colocation_window_s. What is unknown is NULL.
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
        caller_id = parent_id as is_parent,
        arg_max(cell, call_id) filter (started_at <= checked_at) as last_cell,
        arg_min(cell, call_id) filter (started_at > checked_at) as next_cell
    from calls
    join people using (caller_id, day)
    where cell is not null and epoch(started_at - checked_at) <= (select colocation_window_s from settings)
    group by all
)

select
    rpi_id,
    subscriber_id,
    parent_id,
    day,
    checked_at,
    min(last_cell) filter (not is_parent) <> min(last_cell) filter (is_parent) as were_apart,
    min(next_cell) filter (not is_parent) as cell,
    min(next_cell) filter (is_parent) as parent_cell
from moves
group by all
