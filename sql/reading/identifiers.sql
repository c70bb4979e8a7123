-- A party or a cell as text. A float too coarse for its digits is spelled as a spreadsheet would, and is refused like one.
select
    *,
    case
        when not regexp_matches(typeof(columns($id_cells)), 'FLOAT|DOUBLE|DECIMAL') then columns($id_cells)::varchar
        when abs(try_cast(columns($id_cells) as double)) between
            case typeof(columns($id_cells)) when 'FLOAT' then 2 ** 24 + 1 when 'DOUBLE' then 2 ** 53 + 2 end and 1e308
            then printf('%.5E', try_cast(columns($id_cells) as double))
        else regexp_replace(columns($id_cells)::varchar, '\.0+$', '')
    end as '\1_id'
from previous
