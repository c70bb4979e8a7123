-- What a sample of cells looks like, after spelled_times.sql. It shows which columns hold times, and how.
select
    text,
    case
        when regexp_full_match(text, '-?\d{1,20}([.,]\d*)?([Ee]\+?\d\d?)?') then replace(text, ',', '.')::double
    end as number,
    case
        when _spelled is not null then if(_hour is null, 'date', 'moment')
        when number is not null then 'number'
        when _hour is not null and _clock.before || _clock.after = '' then 'clock'
    end as shape,
    if(_spelled is null, coalesce(number % 60 <> 0, false), _second <> 0) as has_seconds,
    if(_is_open, [_a, _b, _year], null) as open_date
from previous
