-- The few days of a number that could be alerted, with the signs that need no other day. Nearly all are ruled out here,
-- before anyone's history is read. The limits are the lowest that judged_days can accept.
--
-- On a clock of seconds, rows with one start and no duration are one message to several people: a sending.
-- build: internal table per day
with busy as (
    select * from dialling_days where n_attempts > 15 or n_at_night >= 12
),

sendings as (
    select day, caller_key as number_key, instant, any_value(hour(started_at)) as hour,
        if(
            day in (select day from day_norms where has_seconds) and bool_and(is_answered and coalesce(duration_s, 0) = 0), 1, count(*)
        ) as n_sendings
    from dialled
    semi join busy on busy.day = dialled.day and busy.number_key = caller_key
    group by day, caller_key, instant
),

spaced as (
    select *, epoch(instant - lag(instant) over (partition by day, number_key order by instant)) as gap_s
    from sendings
),

rhythms as (
    select
        day,
        number_key,
        sum(n_sendings)::integer as n_sendings,
        count(distinct hour) as n_hours,
        greatest(max(gap_s), 86400 - epoch(max(instant) - min(instant))) as longest_pause_s,
        quantile_disc(gap_s, 0.5) as beat_s,
        list(gap_s) as gaps
    from spaced
    group by day, number_key
),

signs as (
    select
        *,
        len(list_filter(gaps, lambda gap_s: abs(gap_s - beat_s) <= greatest(0.1 * beat_s, 1))) as n_on_beat,
        n_on_beat / nullif(n_sendings - 1, 0) as beat_share
    from rhythms
)

select
    day,  -- The day.
    number_key,  -- The caller.
    n_sendings,  -- Its attempts, with a message to several people counted once.
    n_hours,  -- Hours of the day in which it made one.
    beat_s,  -- The median gap between them.
    n_on_beat,  -- Gaps within 10%, or a second, of that.
    coalesce(
        (beat_s >= 300 and n_on_beat >= 15 and beat_share >= 0.6)
        or (n_on_beat >= 25 and n_on_beat * beat_s >= 600 and beat_share >= 0.8),  -- People redial and chat at a steady pace, too.
        false
    ) as is_clockwork,  -- Whether most gaps are alike, and for long.
    n_hours >= 20 and longest_pause_s < 9000 as is_sleepless  -- Whether it never paused for two and a half hours.
from signs
join busy using (day, number_key)
where n_callees >= 25 or n_at_night >= 12 or is_clockwork or is_sleepless
