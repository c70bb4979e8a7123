-- One row per input file or table.
-- build: table, loaded
select
    null::bigint as source_id,  -- A hash of its name and contents.
    null::varchar as source,  -- Its name, or the whole path of a phone's log that is named after its owner.
    null::bigint as n_rows,  -- Its rows, kept and excluded.
    null::boolean as has_local_time,  -- False for UTC, Unix or relative times read with no time zone.
    null::varchar as reading  -- What was read as what, as JSON.
