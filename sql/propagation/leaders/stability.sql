-- The stability of leaders, in one row: NULL unless some 3 days and the 14 after them both have a leader.
-- build: internal table
with led as (
    select list(day - (select min(day) from days)) as day_indexes, list(leader_id) as leader_ids
    from rpis
    semi join subscribers on subscriber_id = leader_id and is_fully_logged
)

select measure_stability(day_indexes, leader_ids, (select count(*) from days), seed) as result
from led, settings
