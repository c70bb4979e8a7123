-- One row per fact about the input: what was read as what, what was excluded and why, missing days and overlapping calls.
-- build: view
with facts as (
    select 1 as rank, 'rows' as topic, 'read' as detail, null::varchar as value, n_rows as n from call_counts
    union all
    select 2, 'rows', 'kept as calls', null, n_calls from call_counts
    union all
    select 3, 'rows', 'kept with unknown duration', null, n_untimed from call_counts
    union all
    select 4, 'excluded', reason, null, n_rows from exclusion_reasons
    union all
    select 5, 'read as', item, read_as, n_sources from readings
    union all
    select 6, 'missing days', 'logging failed', day::varchar, n_calls from days where is_missing
    union all
    select 7, 'overlapping calls', 'start during the caller''s previous call', null, n_overlapping from call_counts
)

select
    facts.topic as topic,  -- One of rows, excluded, read as, missing days and overlapping calls.
    facts.detail as detail,  -- What is counted, the reason for exclusion, or the item that was read.
    facts.value as value,  -- What the item was read as, or the missing day.
    facts.n as n  -- Rows or calls; under read as, the number of inputs.
from facts
order by facts.rank, facts.detail, facts.value
