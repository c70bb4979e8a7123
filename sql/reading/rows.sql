-- The lines that are rows: those below the header that are neither blank nor a comment. The first test spares most
-- rows the others. A dialled number may start with # too, so a full row is a comment only if a space follows the mark.
with led as (
    select *, coalesce(*columns('^_?c\d+$')) as _lead from previous
)

select *
from led
where line >= $first_line and case
    when _lead between '0' and '_' or _lead between 'a' and '~' or _lead ^@ '+' then true
    when regexp_matches(_first_cell, $comment) then n_cells = $width and regexp_matches(_first_cell, $comment || '\S')
    else trim(concat(*columns('^_?c\d+$')), chr(9) || chr(160) || ' ') <> ''
end
