-- The gaps of each subscriber whom models are fitted to: fully logged, with at least min_gaps gaps.
-- A row holds at most 2,000, because DuckDB reads 2,048 rows at once however large they are.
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
),

cut as (
    select subscriber_id, number, gaps, days, unnest(range(0, len(gaps), 2000)) as skipped
    from gathered
    join subscribers using (subscriber_id)
    where is_fully_logged
)

select
    subscriber_id,  -- Whose gaps they are.
    number,  -- Their number.
    skipped,  -- How many of their gaps come before these.
    gaps[skipped + 1:skipped + 2000] as gaps,  -- Seconds, in call order.
    if(skipped = 0, list_transform(days, lambda entry: entry.value::bigint), null) as day_sizes  -- Gaps a day, on the first row.
from cut
