-- How the input was read, and what to check about it, in plain sentences.
-- build: table
with ways as (
    select item, array_to_string(list(read_as order by n_sources desc, read_as)[:3], ' or ') as read_as
    from readings
    group by item
),

roles as (
    select string_agg(format('{} from "{}"', item, read_as), ', ' order by place) as listing
    from (
        select *, list_position(['caller', 'callee', 'owner', 'other', 'direction', 'start', 'duration', 'end', 'cell'], item) as place
        from ways
    )
    where place > 0
),

clocks as (
    select
        bool_or(read_as = 'UTC') as has_utc,
        bool_or(read_as = 'relative') and not exists (from ways where item = 'unknown in dates') as has_relative,
        bool_or(read_as = 'wall clock') and count(*) > 1 as is_mixed
    from readings
    where item = 'clock'
),

sentences as (
    select 1 as rank, 'columns' as key, format(
        'Read {}: {}. Time spelling: {}.',
        coalesce(
            (select 'as ' || read_as || ' records' from ways where item = 'format'),
            (select read_as from ways where item = 'file type')
        ),
        listing, (select read_as from ways where item = 'time spelling')
    ) as finding
    from roles
    union all
    select 2, 'date_order', 'No day above 12 shows whether the day or the month comes first, so the order that makes '
        || 'a run of days was taken. If that is wrong, give --time-format.'
    from readings
    where item = 'date order settled by' and read_as = 'the dates making a run of days'
    union all
    select 3, 'encoding', format(
        'The text is not Unicode, and was taken to be {}. If names look wrong, give --encoding.',
        string_agg(split_part(read_as, ',', 1), ' or ' order by read_as)
    )
    from readings
    where item = 'encoding' and read_as like '%guessed'
    union all
    select 4, 'country_codes', 'Some numbers have a country code and others do not. Give --region to spell them all alike.'
    from subscribers
    having bool_or(number ^@ '+') and bool_or(regexp_full_match(number, '0[1-9]\d{7,}'))
        and not exists (from ways where item = 'numbers')
    union all
    select 5, 'day_start', format(
        '{}. Days start at {:02d}:00 on the log''s own clock: its quietest stretch, '
            || 'unless you set day_start_hour.{}',
        if(has_utc, 'The times are in UTC', 'The times count from the study''s start, so the log has no dates'),
        day_start_hour,
        if(has_utc, ' Give --timezone for local days.', '')
    )
    from clocks, settings
    where has_utc or has_relative
    union all
    select 6, 'unknown_dates', format('The times have no {}, so the log has no real dates or weekdays.', read_as)
    from ways
    where item = 'unknown in dates'
    union all
    select 7, 'mixed_zones', 'Some inputs state their time zone and others do not, so their times may not line up. Give --timezone.'
    from clocks
    where is_mixed
    union all
    select 8, 'namesakes', format(
        'Phone logs that have the same name in different folders were taken for different people''s: {:,}. '
            || 'If they are one person''s, build again with --owner path:1.',
        n_sources
    )
    from readings
    where item = 'owner' and read_as = 'the folder that tells files apart'
    union all
    select 9, 'other_kind', format(
        'Left out: {}. --set kinds=both takes calls and texts together.', counted(n_rows, if(kinds = 'calls', 'text', 'call'))
    )
    from exclusion_reasons, settings
    where reason = 'left out by the kinds setting'
    union all
    select 10, 'durations', if(
        n_untimed = n_calls,
        'No row has a duration, so each is taken to end as it starts. If a column holds it, give --duration.',
        format('Kept with no known duration: {}.', counted(n_untimed, noun()))
    )
    from call_counts, settings
    where n_untimed > 0 and kinds <> 'texts'
    union all
    select 11, 'missing_days', format(
        'Logging seems to have failed on {}{} {}. Such days do not count as silence.',
        counted(count(*), 'day'), if(count(*) = 1, ',', ', the first being'),
        if(has_real_dates(), min(day)::varchar, format('day {:,} of the log', min(day) - (select min(day) from days) + 1))
    )
    from days
    where is_missing
    having count(*) > 0
    union all
    select 12, 'overlaps', format(
        'Kept, though starting before the caller''s previous call had ended: {} ({:.1f}%).',
        counted(n_overlapping, noun()), 100 * n_overlapping / n_calls
    )
    from call_counts
    where n_overlapping > 0
)

select
    key,  -- Names the finding.
    row_number() over (order by rank) as position,  -- The order in which to read them.
    finding  -- A sentence.
from sentences
where finding is not null
order by position
