-- Where a pair were next seen after each of some moments, and whether they were apart then.
-- `occasions` names a query with rpi_id, subscriber_id, parent_id, day and checked_at.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ. The
-- next cell is the first within colocation_window_s. What is unknown is NULL.
-- build: inline table macro(occasions)
with people as materialized (
    select *, unnest([subscriber_id, parent_id]) as caller_id from query_table(occasions)
),

moments as materialized (
    select caller_id, day, started_at, arg_min(cell, call_id) as first_cell, arg_max(cell, call_id) as last_cell
    from calls
    semi join people using (caller_id, day)
    where cell is not null
    group by caller_id, day, started_at
),

moves as (
    select
        people.*,
        people.caller_id = parent_id as is_parent,
        earlier.last_cell,
        case
            when epoch(later.started_at - checked_at) <= (select colocation_window_s from settings) then later.first_cell
        end as next_cell
    from people
    asof left join moments as earlier
        on earlier.caller_id = people.caller_id and earlier.day = people.day and earlier.started_at <= checked_at
    asof left join moments as later
        on later.caller_id = people.caller_id and later.day = people.day and later.started_at > checked_at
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
