-- Days that come from an unset clock: ten years or more of silence part them from most of the rows.
-- build: internal table
with volume as (
    select day, count(*) filter (reason is null) as n_rows, day - lag(day) over (order by day) >= 3650 as opens_era
    from records
    where day is not null and (reason is null or reason = 'unanswered')
    group by day
),

eras as (
    select day, n_rows, count(*) filter (opens_era) over (order by day) as era
    from volume
)

select day  -- The day.
from eras
where era <> (select era from eras group by era order by sum(n_rows) desc, era desc limit 1)
