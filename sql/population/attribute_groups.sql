-- One row per fully logged subscriber and attribute that they have: the group that it puts them in.
-- Numbers and dates with more than 8 different values are cut into quarters, in which equal values stay together.
-- build: inline
with known as (
    select
        subscriber_id,
        attribute,
        value,
        case kind when 'number' then try_cast(value as double) when 'date' then epoch(try_cast(value as timestamp)) end as size
    from attributes
    join subscribers using (subscriber_id)
    where is_fully_logged and value is not null
),

quartered as (
    select
        *,
        case
            when count(distinct size) over (partition by attribute) > 8
                then ceil(4 * cume_dist() over (partition by attribute order by size))
        end as quarter
    from known
),

quarters as (
    select
        attribute,
        quarter,
        max((size, value))[2] as top,
        concat_ws(', ', 'over ' || lag(top) over rising, if(quarter < 4, 'up to ' || top, null)) as label
    from quartered
    where quarter is not null
    group by attribute, quarter
    window rising as (partition by attribute order by quarter)
)

select subscriber_id, attribute, coalesce(label, value) as group_name, coalesce(quarter, size) as place
from quartered
left join quarters using (attribute, quarter)
