-- One row per number and episode: consecutive days in alert_days of one kind. Leads for an analyst, not proof.
-- build: table
with runs as (
    select *, day - (row_number() over (partition by number, kind order by day))::integer as run
    from alert_days
),

episodes as (
    select
        number,
        subscriber_id,
        kind,
        min(day) as first_day,
        max(day) as last_day,
        max(score) as score,
        first(reason order by score desc, day) as reason,
        sum(n_attempts)::bigint as n_attempts,
        sum(n_new)::bigint as n_new
    from runs
    group by number, subscriber_id, kind, run
)

select
    number,  -- The caller.
    subscriber_id,  -- Its id. NULL if it was never in an answered call.
    kind,  -- mass_calling, one_ring, takeover or machine.
    first_day,  -- The day on which it was raised.
    last_day,  -- Its last day so far.
    score,  -- How grave its worst day is, from 0 to 1, on one scale for all kinds. 0.5 is 100 calls to new numbers, 50 in a takeover or one-ring scam, or 400 by a machine. It is no probability.
    reason,  -- That day's figures, in words.
    n_attempts,  -- Calls tried on its days.
    n_new  -- New numbers tried on its days.
from episodes
order by first_day, number
