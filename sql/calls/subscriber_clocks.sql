-- One row per number that made a call: how finely their clock ticks. Up to a tenth of their times may be off it.
-- Where over a twentieth have lost their seconds, or their fractions of a second, that coarser clock holds for all.
-- One round time a day is a habit, and does not count. With under 20 different times, the log's clock does.
-- build: table per subscriber
with times as (
    select *, epoch_us(instant) % 60000000 = 0 as is_on_minute, epoch_us(instant) % 1000000 = 0 as is_on_second
    from (select distinct subscriber_id, day, started_at, instant from outgoing)
),

seen as (
    select
        subscriber_id,
        count(*) as n_times,
        tick_of(started_at, instant) / 1e6 as step_s,
        count(*) filter (is_on_minute) - count(distinct day) filter (is_on_minute) as n_on_minute,
        count(*) filter (is_on_second) - count(distinct day) filter (is_on_second) as n_on_second
    from times
    group by subscriber_id
)

select
    subscriber_id,  -- Who called.
    case
        when n_times < fewest_times() then (select tick_s from clock)
        when step_s <= 1 and n_on_minute > n_times * (step_s / 60 + 0.05) + 5 then 60
        when step_s <= 0.01 and n_on_second > n_times * (step_s + 0.05) + 5 then 1
        else step_s
    end as tick_s  -- Seconds, from a microsecond to a day.
from seen
