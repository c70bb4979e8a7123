-- One row per sentence of a methods paragraph, from this file's settings and counts. It covers what was built.
-- build: view, gathers
select
    1 as position,  -- The order of the sentences.
    format(
        'We analysed {:,} records among {:,} numbers over {:,} days with Calltide {}, after excluding {:,} of {:,} rows. '
            || 'Results about people concern the {:,} numbers whose records are complete ({}). A day began at {:02d}:00.',
        n_calls, n_numbers, (select count(*) from days), calltide_version, n_rows - n_calls, n_rows,
        (select count(*) from subscribers where is_fully_logged),
        case basis
            when 'listed' then 'as listed'
            when 'owners' then 'the owners of the logged phones'
            when 'inferred' then 'inferred from the other numbers not contacting each other'
            else 'assumed to be all'
        end,
        day_start_hour
    ) as sentence  -- A sentence or two.
from internal.closing_counts, calltide_info, settings, coverage
union all
select 2, format(
    'A gap is the time between the starts of a subscriber''s consecutive outgoing records within a day, and a burst is a run '
        || 'of gaps of at most {}.',
    case when burst_q is null then format('{:g} s', burst_gap_s) else format('{:g} times the subscriber''s mean gap', burst_q) end
)
from settings
where exists (from bursts)
