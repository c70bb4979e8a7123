-- The days, and the part of each, that are compared with chance and with the call-sequence model.
--
-- A small log is taken whole. A large one gives the days nearest to a random day, as many as fit a budget
-- but at least five, so that a caller's days have places to change to. If those are too large, each is cut
-- to the same hours. Adding a day seldom changes the choice.
-- build: internal table
with budget as (
    select
        coalesce(
            null,
            2 ** least(greatest(floor(log2(sum(n_calls) / 16)), 17), 21)
        ) as most_calls,
        most_calls < 14 * avg(n_calls) as is_weekdays_first,
        arg_min(day, (is_missing, md5(day || ' ' || (select seed from settings)))) as anchor
    from days
    where n_calls > 0
),

chosen as (
    select day, n_calls, most_calls
    from days, budget
    where n_calls > 0
    window by_preference as (order by is_missing, is_weekdays_first and isodow(day) > 5, abs(day - anchor), day)
    qualify sum(n_calls) over by_preference <= most_calls or row_number() over by_preference <= 5
),

busiest as (
    select
        arg_max(day, (n_calls, day)) as day,
        max(n_calls) as n_calls,
        any_value(most_calls) / sum(n_calls) as share
    from chosen
),

middle_hours as (
    select min(time_in_day(started_at, day)) as from_time, max(time_in_day(started_at, day)) as to_time
    from calls
    join busiest using (day)
    where share < 1 and abs(place_in_day(call_id, day) - n_calls // 2) <= share * n_calls / 2
)

select day, (day - min(day) over ())::integer as day_index, n_calls, from_time, to_time
from chosen, middle_hours
