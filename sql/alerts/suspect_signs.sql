-- Each suspect day beside what is usual for its number and for everyone else. Usual is the median of the 28 active days before.
-- build: inline
with everyone as (
    select
        *,
        day - min(day) over () as n_days_before,
        median(typical_attempts) over (order by day rows between 28 preceding and 1 preceding) as typical_before
    from day_norms
),

-- Until its own phone's log starts, a number is an outsider. Inferred coverage rests on later days, so it is not used.
logged as (
    select number_key, logged_from
    from subscriber_keys
    semi join suspect_days using (number_key)
    join numbers using (number_key)
    where is_logged and (
        select coalesce(bool_or(listed.number is null or listed.number = numbers.number), true)
        from given_numbers as listed
        where list = 'subscribers'
    )
),

own as (
    select
        watched_days.*,
        count(*) over earlier as n_earlier_days,
        count(*) filter (day >= logged_from) over earlier >= 7 as is_settled,
        median(n_attempts) over earlier as usual_attempts,
        median(n_new) over earlier as usual_new,
        median(n_at_night) over earlier as usual_at_night
    from watched_days
    left join logged using (number_key)
    where n_attempts > 0
    window earlier as (partition by number_key order by day rows between 28 preceding and 1 preceding)
)

select
    *,
    typical_without(n_callees, typical_callees, n_callers) as others_callees,
    typical_without(n_attempts, typical_attempts, n_callers) / typical_before as rise,
    if(rise * exp(-2 / sqrt(n_callers)) >= 1.4, rise, 1) as rush  -- Among few callers, a rise may be chance.
from suspect_days
join own using (number_key, day)
join everyone using (day)
