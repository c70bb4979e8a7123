-- A cell of a file that goes beside the log, which is NULL if it is blank. The rules for times and decimals can follow.
select
    line,
    if(list_contains($blank, lower(trim(list_id))), null, trim(list_id)) as id,
    id as list_cell,
    '' as list_clock
from previous
