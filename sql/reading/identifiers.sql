-- A party or a cell as text. A float too coarse for its digits is spelled as a spreadsheet would, and is refused like one.
select
    *,
    case
        when not regexp_matches(typeof(this_cell), 'FLOAT|DOUBLE|DECIMAL') then this_cell::varchar
        when abs(try_cast(this_cell as double)) between
            case typeof(this_cell) when 'FLOAT' then 2 ** 24 + 1 when 'DOUBLE' then 2 ** 53 + 2 end and 1e308
            then printf('%.5E', try_cast(this_cell as double))
        else regexp_replace(this_cell::varchar, '\.0+$', '')
    end as this_id
from previous
