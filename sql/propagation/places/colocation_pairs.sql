-- One row per RPI member and parent who were apart when their RPI ended and were both seen soon after.
--
-- A person is seen in the cell from which they call. Two are apart if their last cells that day differ, and
-- meet if their first cells within colocation_window_s are the same. The same is asked at the same time of day
-- in the week before and after, on weekdays or on weekends as the RPI was. RPIs are sampled so as to
-- check about one pair for each 100 calls of the log, but from 20,000 to 100,000.
-- build: table
with budget as (
    select least(greatest(sum(n_calls) / 100, 20000), 100000) as n_pairs from days
),

sampled_rpis as (
    select rpi_id, started_at + to_seconds(least(duration_s, 86400)) as ended_at
    from rpis
    where
        exists (from calls where cell is not null)
        and md5_number_lower(rpi_id || ' ' || (select seed from settings)) / 2 ** 64
        <= (select n_pairs from budget) / (select sum(n_subscribers - 1) from rpis)
),

occasions as (
    select
        rpi_id,
        subscriber_id,
        parent_id,
        shift,
        day + shift::integer as day_checked,
        ended_at + to_days(shift::integer) as checked_at,
        unnest([subscriber_id, parent_id]) as person_id
    from sampled_rpis
    join rpi_nodes using (rpi_id)
    cross join range(-7, 8) as shifts (shift)
    where parent_id is not null and (isodow(day_checked) > 5) = (isodow(day) > 5)
),

sightings as (
    select
        caller_id as person_id,
        day as day_checked,
        started_at,
        cell,
        lead(started_at) over same_day as next_at,
        lead(cell) over same_day as next_cell
    from calls
    semi join occasions on caller_id = person_id and day = day_checked
    where cell is not null
    window same_day as (partition by caller_id, day order by call_id)
),

apart_and_seen as (
    select
        rpi_id,
        subscriber_id,
        parent_id,
        shift,
        if(min(next_cell) = max(next_cell), min(next_cell), null) as shared_cell
    from occasions
    join sightings using (person_id, day_checked)
    where
        started_at <= checked_at
        and checked_at < next_at
        and epoch(next_at - checked_at) <= (select colocation_window_s from settings)
    group by rpi_id, subscriber_id, parent_id, shift
    having min(cell) <> max(cell)
)

select
    rpi_id,  -- The RPI.
    subscriber_id,  -- The member.
    parent_id,  -- Who reached them.
    count(shared_cell) filter (shift = 0) > 0 as has_met,  -- Whether they met after the RPI.
    min(shared_cell) filter (shift = 0) as cell,  -- Where.
    count(*) filter (shift <> 0) as n_other_days,  -- Other days on which they were apart then, and seen soon after.
    count(shared_cell) filter (shift <> 0) as n_other_meetings  -- Those of them on which they met.
from apart_and_seen
group by rpi_id, subscriber_id, parent_id
having bool_or(shift = 0)
order by rpi_id, subscriber_id
