-- The gaps of each subscriber whom models are fitted to: fully logged, with at least min_gaps gaps.
-- build: internal table per subscriber, bulky
with fitted as (
    select subscriber_id
    from gaps
    group by subscriber_id
    having count(*) >= (select min_gaps from settings)
),

gathered as (
    select subscriber_id, list(gap_s order by call_id) as gaps, list_sort(map_entries(histogram(day))) as days
    from gaps
    semi join fitted using (subscriber_id)
    group by subscriber_id
)

select
    subscriber_id,  -- Whose gaps they are.
    number,  -- Their number, which seeds random draws.
    gaps,  -- Seconds, in call order.
    list_transform(days, lambda entry: entry.value::bigint) as day_sizes  -- How many of the gaps fall on each day that has any.
from gathered
join subscribers using (subscriber_id)
where is_fully_logged
