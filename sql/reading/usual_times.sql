-- Reads the times that are written in their column's usual way: as timestamps, as a count of units since an origin, or
-- by one pattern. Any other text goes on to spelled_times.sql as `_stray`.
with texts as (
    select
        *,
        case
            when $is_typed then null
            when not $has_clock then this_cell::varchar
            -- A spreadsheet gives a date a midnight, and takes the leading zeros from a time of day such as 090500.
            else replace(trim(this_cell::varchar), ' 00:00:00', '') || ' '
                || repeat('0', $clock_digits - length(trim(this_clock::varchar))) || nullif(trim(this_clock::varchar), '')
        end as this_text
    from previous
),

-- Times with no year are put in 2000, a leap year. Packed into a number, they have lost their leading zeros.
completed as (
    select *, if($lacks_year, '2000 ' || repeat('0', $packed_digits - length(this_text)) || this_text, this_text) as _text
    from texts
),

parts as (
    select
        *,
        case
            when $unit_us is not null
                then coalesce(try_cast(this_cell as double), try_cast(replace(this_text, ',', '.') as double))
        end as _count,
        case
            when $offset_width > 0 then left(_text, -$offset_width)
            when $zoned_pattern is not null
                then regexp_replace(_text, '(.*)([-+]\d\d:?\d\d|[-+]\d\d$|Z$)', '\1')
            else _text
        end as _unzoned,
        make_timestamp(epoch_us(try_strptime(_text, $zoned_pattern::varchar))) as _utc
    from completed
),

tried as (
    select
        *,
        case
            when $unit_us is not null then try(make_timestamp(epoch_us($origin::timestamp) + if(
                -- A spreadsheet's day numbers are often cut to five decimals, which is about a second.
                $unit_us > 1e6, round(_count * 86400) * 1e6, _count * $unit_us::double
            )::bigint))
            when $is_typed then try(make_timestamp(
                epoch_us(try_cast(this_cell as timestamp)) + coalesce($stated_s::bigint, 0) * 1000000
            ))
            when $zoned_pattern is null or _utc is not null then try_strptime(_unzoned, $pattern::varchar)::timestamp
        end as _tried
    from parts
),

-- DuckDB also reads `infinity`, and 06 as the year 6.
checked as (
    select *, if(_tried between '1900-01-01' and '2200-01-01', _tried, null) as _usual from tried
)

select
    *,
    if($zoned_pattern is null, $stated_s::bigint, (epoch_us(_usual) - epoch_us(_utc)) // 1000000) as _usual_ahead_s,
    case when _usual is null and length(this_text) <= 100 then this_text end as _stray
from checked
