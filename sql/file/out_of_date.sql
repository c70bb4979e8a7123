-- One row per table or view that add --only left as it was. A plain add or a build brings them up to date.
-- build: view, always
select
    name as table_name,  -- Its name.
    last_day as last_day  -- The day that it reaches.
from internal.tables_behind
where is_public
