-- One row per table or view that add --only left as it was.
-- build: internal table, loaded, always
select
    null::varchar as name,  -- Its name.
    null::boolean as is_public,  -- Whether it is in the schema main.
    null::date as last_day  -- The log's last day when it was computed.
