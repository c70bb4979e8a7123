-- The values of the keys that are read, from a line `c0` that holds a record of JSON. A comma may follow the record.
select
    file_index,
    line,
    0 as n_cells,
    c0 as c_first,
    try(json_extract_string(if(suffix(c0, '}'), c0, rtrim(c0, ' ,')), $pointers)) as json_values
from previous
