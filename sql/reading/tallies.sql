-- For each input, what shows whether it can be trusted, and on which clock it is.
with kinds as (
    select source_index, tally_fault, tally_doubt, tally_has_offset, count(*) as n, min(line) as line
    from previous
    group by all
)

select
    source_index,
    sum(n) as n_rows,
    coalesce(sum(n) filter (tally_fault is not null), 0) as n_unreadable,
    -- The first line with the commonest doubt, and with the commonest fault.
    first(line order by n desc, tally_fault, tally_doubt, line) filter (tally_doubt is not null) as doubtful_line,
    first(line order by n desc, tally_fault, line) filter (tally_fault is not null) as unreadable_line,
    case
        when bool_or(tally_has_offset) then 'local, with offsets'
        when sum(n) filter (not tally_has_offset) * 2 > n_rows - n_unreadable then 'UTC'
        else 'wall clock'
    end as clock
from kinds
group by source_index
