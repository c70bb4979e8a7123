-- The gaps of each subscriber whom models are fitted to: fully logged, with at least min_gaps gaps.
-- build: internal table per subscriber, bulky
with fitted as (
    select subscriber_id
    from gaps
    group by subscriber_id
    having count(*) >= (select min_gaps from settings)
),

daily as (
    select subscriber_id, day, list(gap_s order by position) as gaps
    from gaps
    semi join fitted using (subscriber_id)
    group by subscriber_id, day
),

gathered as (
    select subscriber_id, list(gaps order by day) as days
    from daily
    group by subscriber_id
)

select
    subscriber_id,  -- Whose gaps they are.
    number,  -- Their number, which seeds random draws.
    flatten(days) as gaps,  -- Seconds, in call order.
    list_transform(days, lambda day: len(day)) as day_sizes  -- How many of the gaps fall on each day that has any.
from gathered
join subscribers using (subscriber_id)
where is_fully_logged
