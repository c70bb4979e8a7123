-- A cell of a file that goes beside the log. It is NULL if it is blank.
select
    line,
    place,
    if(list_contains($blank, lower(trim(list_id))), null, trim(list_id)) as id
from previous
