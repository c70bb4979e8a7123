-- The lines that are rows: those below the header that are neither blank nor a comment.
-- A dialled number may start with # too, so a full row is a comment only if a space follows the mark.
select *
from previous
where line >= $first_line and case
    when _first_cell >= '0' and _first_cell < '`' or _first_cell >= 'a' or _first_cell ^@ '+' then true
    when regexp_matches(_first_cell, $comment) then n_cells = $width and regexp_matches(_first_cell, $comment || '\S')
    else trim(concat(*columns('^_?c\d+$')), chr(9) || chr(160) || ' ') <> ''
end
