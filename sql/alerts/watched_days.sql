-- One row per day of each number that has a suspect day. A callee is new if this number made the first attempt that the
-- two ever had, and made it on that day.
-- build: inline, cached
with either_way as (
    select caller_key as number_key, callee_key as other_key, true as is_made, instant, started_at, duration_s, is_answered, day
    from dialled
    where caller_key in (select number_key from suspect_days)
    union all
    select callee_key, caller_key, false, instant, started_at, duration_s, is_answered, day
    from dialled
    where callee_key in (select number_key from suspect_days)
),

pair_days as (
    select
        number_key,
        other_key,
        day,
        count(*) filter (is_made) as n_made,
        count(*) filter (not is_made) as n_taken,
        count(*) filter (is_made and is_answered) as n_answered,
        count(*) filter (is_made and is_night(started_at)) as n_at_night,
        count(*) filter (is_made and is_night(started_at) and is_answered and duration_s > 0) as n_talks_at_night,
        min(instant) as first_at,
        coalesce(min(instant) filter (is_made) = first_at, false) as has_opened
    from either_way
    group by number_key, other_key, day
),

pairs as (
    select *, has_opened and day = min(day) over (partition by number_key, other_key) as is_new
    from pair_days
)

select
    number_key,
    day,
    sum(n_made)::integer as n_attempts,
    sum(n_taken)::integer as n_incoming,
    sum(n_answered)::integer as n_answered,
    sum(n_at_night)::integer as n_at_night,
    count(*) filter (n_made > 0)::integer as n_callees,
    count(*) filter (is_new)::integer as n_new,
    count(distinct first_at) filter (is_new)::integer as n_new_starts,
    count(*) filter (is_new and n_taken > 0)::integer as n_called_back,
    sum(if(is_new, n_made, 0))::integer as n_to_new,
    sum(if(is_new, n_answered, 0))::integer as n_to_new_answered,
    -- Redials and further texts to one number count once. Talks all count, since they are what a thief is after.
    sum(if(is_new and n_taken = 0 and n_at_night > 0, greatest(n_talks_at_night, 1), 0))::integer as n_to_new_at_night
from pairs
group by number_key, day
