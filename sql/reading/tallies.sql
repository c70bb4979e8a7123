-- For each input, what shows whether it can be trusted, and on which clock it is.
select source_index, tally_fault, tally_doubt, tally_has_offset, count(*) as n_rows, min(line) as line
from previous
group by all
order by n_rows desc, tally_fault, tally_doubt, line
