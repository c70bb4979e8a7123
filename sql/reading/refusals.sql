-- What to tell the user about the row for which their file is refused. For an unclear order of day and month, the
-- reader adds the two patterns that would settle it.
select
    case doubt
        when 'order' then null
        when 'header' then format('line {:,} is a header with other columns. Split the file there.', line)
        when 'mark' then format(
            'the duration {} may have a decimal mark or a thousands separator. '
                || 'Say which mark is the decimal one, with --decimal . or --decimal ,',
            duration_rest
        )
        when 'state' then 'it is from AWARE on iOS, where call_type 1 to 4 are the states of a call and not its direction. '
            || 'Leave those phones out, or make one row of each call, with call_type 1 for in and 2 for out.'
        when 'device' then 'it holds the logs of several phones. Name the column that tells them apart: --owner device.'
        else format('{:,} of its {:,} rows are unreadable. Line {:,} has an {}. ', $n_unreadable, $n_rows, line, flaw)
            || case flaw
                when 'unreadable duration' then 'Check that --duration names the right column.'
                when 'unreadable direction'
                    then 'A direction is a word such as in, out or missed. Name its column with --direction. '
                        || 'If it holds 1 and 0, rename it "outgoing" or "incoming", after what 1 means.'
                else 'Check the column with --start, or give its spelling with --time-format'
                    || coalesce(' (one reads ''' || start_text[:40] || ''')', '') || '.'
            end
    end as complaint,
    start_text
from previous
