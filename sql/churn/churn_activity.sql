-- One row per caller whose calls are all logged, with the sets of cut-offs at which they were active or silent.
-- Only someone who called before a cut-off can be silent at it.
-- build: internal table per subscriber
with seen as (
    select
        subscriber_id,
        min(day_number) as first_day_number,
        bit_or(in_past) as in_past,
        bit_or(in_window) as in_window,
        bit_or(in_half) as in_half,
        bit_or(in_quarter) as in_quarter,
        bit_or(in_outcome) as in_outcome
    from churn_calling_days
    join churn_days using (day)
    group by subscriber_id
)

select
    subscriber_id,  -- The caller.
    first_day_number,  -- The logged day of their first call.
    in_window as active_at,  -- Cut-offs with a call in the window before.
    in_past & ~in_quarter as quiet_at,  -- Cut-offs with no call in the last quarter window.
    in_past & ~in_half as silent_at,  -- Cut-offs with no call in the last half window.
    in_past & ~in_window as gone_at,  -- Cut-offs with no call in the whole window.
    in_outcome as returns_at  -- Cut-offs with a call in the window after.
from seen
join subscribers using (subscriber_id)
where is_fully_logged
