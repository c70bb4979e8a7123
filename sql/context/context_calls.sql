-- Each subscriber's latest 20,000 calls as parallel lists: what was known at each call, and the gap that followed it.
-- made and taken name tables like sendings and incoming. Only gap_s and duration_s are from after a call's start.
-- build: inline table macro(made, taken)
with timed as (
    select
        mine.subscriber_id,
        mine.call_id,
        mine.day,
        mine.callee_id,
        mine.duration_s,
        epoch_us(mine.instant) as micros,
        epoch(mine.started_at - mine.day::timestamp) as time_s,
        epoch(mine.instant - theirs.instant) as called_ago_s,
        theirs.caller_id = mine.callee_id as is_reply
    from query_table(made) as mine
    asof left join query_table(taken) as theirs
        on mine.subscriber_id = theirs.subscriber_id and mine.call_id > theirs.call_id
),

days as (
    select
        subscriber_id,
        day,
        (sum(count(*)) over (own range interval 6 days preceding) - count(*))::bigint as n_in_days_before,
        (sum(count(*)) over own - count(*))::bigint as n_before,
        sum(count(*)) over (partition by subscriber_id)::bigint as n_calls
    from query_table(made)
    group by subscriber_id, day
    window own as (partition by subscriber_id order by day)
),

described as (
    select
        *,
        if(lead(day) over own = day, lead(micros) over own - micros, null) / 1e6 as gap_s,
        if(lag(day) over own = day, micros - lag(micros) over own, null) / 1e6 as previous_gap_s,
        if(lag(day, 2) over own = day, lag(micros) over own - lag(micros, 2) over own, null) / 1e6 as earlier_gap_s,
        row_number() over own as place,
        lag(callee_id) over own = callee_id and lag(day) over own = day as is_redial
    from timed
    window own as (partition by subscriber_id order by call_id)
),

-- What came of their last 30 calls to the same number, and of their last 100 calls. Shares start from a twentieth.
remembered as (
    select
        *,
        place - n_before as n_today,
        least(row_number() over same_callee - 1, 30) as n_same,
        least(row_number() over lately - 1, 100) as n_lately,
        (count(*) filter (gap_s < 30) over same_callee + 0.1) / (n_same + 2) as callee_at_once_share,
        (count(*) filter (gap_s >= 30 and gap_s < 120) over same_callee + 0.1) / (n_same + 2) as callee_soon_share,
        lag(gap_s) over same_callee as callee_last_gap_s,
        (count(*) filter (gap_s < 15) over lately + 0.1) / (n_lately + 2) as lately_at_once_share,
        (count(*) filter (gap_s >= 15 and gap_s < 60) over lately + 0.1) / (n_lately + 2) as lately_soon_share
    from described
    join days using (subscriber_id, day)
    where place > n_calls - 20000
    window
        same_callee as (partition by subscriber_id, callee_id order by call_id rows between 30 preceding and 1 preceding),
        lately as (partition by subscriber_id order by call_id rows between 100 preceding and 1 preceding)
)

select
    subscriber_id,
    {
        call_id: list(call_id),
        gap_s: list(gap_s),
        time_s: list(time_s),
        left_s: list(86400 + 3600 * (select day_start_hour from settings) - time_s),
        is_weekend: list(isodow(day) > 5 and has_real_dates()),
        duration_s: list(duration_s),
        previous_gap_s: list(previous_gap_s),
        earlier_gap_s: list(earlier_gap_s),
        n_today: list(n_today),
        n_this_week: list(n_today + n_in_days_before),
        redial_after_s: list(if(is_redial, previous_gap_s, null)),
        called_ago_s: list(called_ago_s),
        reply_after_s: list(if(is_reply, called_ago_s, null)),
        callee_at_once_share: list(callee_at_once_share),
        callee_soon_share: list(callee_soon_share),
        callee_last_gap_s: list(callee_last_gap_s),
        lately_at_once_share: list(lately_at_once_share),
        lately_soon_share: list(lately_soon_share)
    } as calls
from remembered
group by subscriber_id
