-- The gaps of each subscriber whom models are fitted to: fully logged, with at least min_gaps gaps.
-- A long record is cut into spans of days with about 2,000 gaps, because DuckDB reads 2,048 rows at once however
-- large they are.
-- build: internal table per subscriber, bulky
with fitted as (
    select subscriber_id, min(day) as first_day, max(day) - min(day) + 1 as n_days, count(*) // 2000 + 1 as n_pieces
    from gaps
    group by subscriber_id
    having count(*) >= (select min_gaps from settings)
),

gathered as (
    select
        subscriber_id,
        (day - first_day) * n_pieces // n_days as piece,
        list(gap_s order by call_id) as gaps,
        list_sort(map_entries(histogram(day))) as days
    from gaps
    join fitted using (subscriber_id)
    group by subscriber_id, piece
)

select
    subscriber_id,  -- Whose gaps they are.
    number,  -- Their number.
    piece,  -- Rises with the days.
    gaps,  -- Seconds, in call order.
    list_transform(days, lambda entry: entry.value::bigint) as day_sizes  -- How many of the gaps fall on each day that has any.
from gathered
join subscribers using (subscriber_id)
where is_fully_logged
