-- The mean and deviation of each subscriber's gaps, and how alike consecutive gaps are.
-- Sums are of whole milliseconds, so they are exact: constant gaps have no deviation, in any order of rows.
-- build: inline per subscriber
with milliseconds as (
    select subscriber_id, (gap_s * 1000)::bigint as gap, (previous_gap_s * 1000)::bigint as previous
    from gaps
),

sums as (
    select
        subscriber_id,
        count(*) as n_gaps,
        sum(gap) as total,
        sum(gap * gap) as squares,
        count(previous) as n_pairs,
        sum(previous) as earlier,
        sum(previous * previous) as earlier_squares,
        sum(gap + 0 * previous) as later,
        sum(gap * gap + 0 * previous) as later_squares,
        sum(gap * previous) as products,
        count_if(20 * abs(gap - previous) < gap) as n_steady
    from milliseconds
    group by subscriber_id
)

select
    subscriber_id,
    n_gaps,
    n_pairs,
    n_steady,
    total / (1000 * n_gaps) as mean_s,
    sqrt(n_gaps * squares - total * total) / (1000 * n_gaps) as deviation_s,
    case when n_pairs >= 3 then (n_pairs * products - earlier * later) / nullif(
        sqrt(n_pairs * earlier_squares - earlier * earlier) * sqrt(n_pairs * later_squares - later * later), 0
    ) end as correlation
from sums
