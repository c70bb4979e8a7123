-- One row: the input rows, and what became of them.
-- build: table
select
    (select coalesce(sum(n_rows), 0) from sources)::bigint as n_rows,  -- Input rows.
    count(*) as n_calls,  -- Rows kept as calls.
    (select coalesce(sum(n_rows), 0) from exclusion_reasons)::bigint as n_excluded,  -- The other rows.
    count(*) - count(duration_s) as n_untimed,  -- Kept calls of unknown duration.
    (select coalesce(sum(n_calls), 0) from daily_overlaps)::bigint as n_overlapping  -- Kept calls that start during the caller's previous one.
from calls
