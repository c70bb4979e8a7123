-- Counts an input's rows by their parties and words, for first_parties.sql.
select file_index, first_cell, second_cell, words, count(*) as n_rows
from previous
group by all
