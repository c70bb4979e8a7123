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
        bool_or(read_as = 'relative') as has_relative,
        bool_or(read_as = 'wall clock') and count(*) > 1 as is_mixed
    from readings
    where item = 'clock'
),

sentences as (
    select 1 as rank, format(
        'Read {}: {}. Time spelling: {}.',
        coalesce(
            (select 'as ' || read_as || ' records' from ways where item = 'format'),
            (select read_as from ways where item = 'file type')
        ),
        listing, (select read_as from ways where item = 'time spelling')
    ) as finding
    from roles
    union all
    select 2, 'No day above 12 shows whether the day or the month comes first, so the order that makes a run of days '
        || 'was taken. If that is wrong, give --time-format.'
    from readings
    where item = 'date order settled by' and read_as = 'the dates making a run of days'
    union all
    select 3, format(
        'The text is not Unicode, and was taken to be {}. If names look wrong, give --encoding.',
        string_agg(split_part(read_as, ',', 1), ' or ' order by read_as)
    )
    from readings
    where item = 'encoding' and read_as like '%guessed'
    union all
    select 4, 'Some numbers have a country code and others do not. Give --region to spell them all alike.'
    from subscribers
    having bool_or(number ^@ '+') and bool_or(regexp_full_match(number, '0[1-9]\d{7,}'))
    union all
    select 5, format(
        '{}, so 04:00 means nothing. Days start at {:02d}:00 on the log''s clock: its quietest stretch, '
            || 'unless you set day_start_hour.{}',
        if(has_utc, 'The times are in UTC', 'The times count from the study''s start, shown as 2000-01-01'),
        day_start_hour,
        if(has_utc, ' Give --timezone for local days.', '')
    )
    from clocks, settings
    where has_utc or has_relative
    union all
    select 6, 'Some inputs state their time zone and others do not, so their times may not line up. Give --timezone.'
    from clocks
    where is_mixed
    union all
    select 7, format(
        'These are phone logs. Outgoing calls are fully logged for {:,} of the {:,} numbers, and only those are fitted.',
        count(*) filter (is_fully_logged), count(*)
    )
    from subscribers
    having not bool_and(is_fully_logged)
    union all
    select 8, format('{:,} texts were left out. --set kinds=both takes them too.', n_rows)
    from exclusion_reasons, settings
    where reason = 'left out by the kinds setting' and kinds = 'calls'
    union all
    select 9, if(
        n_untimed = n_calls,
        'No call has a duration, so each is taken to end as it starts. If a column holds it, give --duration.',
        format('Calls of unknown duration, which are kept: {:,}.', n_untimed)
    )
    from call_counts
    where n_untimed > 0
    union all
    select 10, format(
        'Days on which logging seems to have failed: {:,}, the first on {}. They do not count as silence.',
        count(*), min(day)
    )
    from days
    where is_missing
    having count(*) > 0
    union all
    select 11, format(
        'Calls that start before the caller''s previous call has ended: {:,} ({:.1f}%). They are kept.',
        n_overlapping, 100 * n_overlapping / n_calls
    )
    from call_counts
    where n_overlapping > 0
)

select
    row_number() over (order by rank) as position,  -- The order in which to read them.
    finding  -- A sentence.
from sentences
where finding is not null
order by position
