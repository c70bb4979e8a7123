-- The number in `this_cell`, with either decimal mark and any grouping of thousands. `$decimal_mark` settles 1,234.
with plain as (
    select
        *,
        case
            when typeof(this_cell) <> 'VARCHAR' or $decimal_mark = '.' then try_cast(this_cell as double)
            when not contains(this_cell::varchar, '.') then try_cast(
                if($decimal_mark = ',', replace(this_cell::varchar, ',', '.'), this_cell::varchar) as double
            )
        end as _plain
    from previous
),

texts as (
    select *, case when _plain is null then this_cell::varchar end as this_rest from plain
),

numerals as (
    select
        *,
        -- Times on a clock are many, and are spared the search.
        case when not contains(this_rest, ':')
            then trim(translate(this_rest, '０１２３４５６７８９．，−' || chr(160) || chr(8239), '0123456789.,-  '))
        end as _numeral
    from texts
),

marks as (
    select
        *,
        case
            when regexp_full_match(_numeral, '-?[1-9]\d{0,2}[.,]\d{3}') then $decimal_mark::varchar
            when regexp_matches(_numeral, '^[^,]*,[^.,]*$|\..*\.') then ','
            when _numeral is not null then '.'
        end as _mark
    from numerals
)

select
    *,
    coalesce(_plain, try_cast(case
        when _mark = '.' and regexp_full_match(_numeral, '-?\d{1,3}([ '',]\d{3})+(\.\d*)?')
            then regexp_replace(_numeral, '[ '',]', '', 'g')
        when _mark = ',' and regexp_full_match(_numeral, '-?\d{1,3}([ ''.]\d{3})+(,\d*)?')
            then translate(_numeral, ', ''.', '.')
        else replace(_numeral, _mark, '.')
    end as double)) as this_number,
    _numeral is not null and _mark is null as this_has_unclear_mark
from marks
