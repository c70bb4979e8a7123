-- One row per input row that is not in calls.
-- build: view
select
    sources.source as source,  -- The input's name.
    excluded.line as line,  -- The line in it, from 1.
    excluded.reason as reason  -- Why it was not kept.
from (
    select source_id, line, reason from internal.records where reason is not null
    union all
    select source_id, line, reason from internal.exclusions
) as excluded
join sources on sources.source_id = excluded.source_id
