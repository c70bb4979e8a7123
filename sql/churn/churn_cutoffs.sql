-- One row per cut-off: the end of the log, the test cut-off one window before it, and up to eight
-- training cut-offs whose outcome is known by the test. A window is churn_silent_days days that are
-- not missing. A collapse at the end of the log is left out. A log too short for one training cut-off has no rows.
-- build: internal table
with calendar as (
    select
        list_append((select list(day order by day) from days where not is_missing)[:n_logged], end_day) as logged,
        n_logged
    from churn_span
),

spans as (
    select
        churn_silent_days as whole,
        (churn_silent_days + 1) // 2 as half,
        (churn_silent_days + 3) // 4 as quarter,
        (churn_silent_days + 7) // 8 as eighth
    from settings
),

positions as (
    select
        cutoff_id,
        n_logged - least(cutoff_id, 2) * whole - greatest(cutoff_id - 2, 0) * quarter as n_before
    from range(10) as ids (cutoff_id), calendar, spans
    where n_logged >= 2 * whole + half and n_before >= half
)

select
    cast(cutoff_id as integer) as cutoff_id,  -- 0 for the end of the log, counting backwards.
    case cutoff_id when 0 then 'score' when 1 then 'test' else 'train' end as role,  -- What it is used for.
    case cutoff_id when 0 then 'infinity'::double when 1 then 40000 else 8000 end as max_people,  -- Above this many callers, a sample stands for them.
    logged[n_before + 1] as cutoff,  -- The first day that features do not see.
    cast(n_before as integer) as n_before,  -- Logged days before the cut-off.
    logged[greatest(n_before - 2 * whole, 0) + 1] as history_start,  -- First day of the two windows before the cut-off.
    logged[greatest(n_before - whole, 0) + 1] as window_start,  -- First day of the window before the cut-off.
    logged[n_before - half + 1] as half_start,  -- First day of that window's last half.
    logged[n_before - quarter + 1] as quarter_start,  -- First day of its last quarter.
    logged[n_before - eighth + 1] as eighth_start,  -- First day of its last eighth.
    cast(eighth as integer) as eighth,  -- Days in an eighth of a window.
    logged[n_before + whole + 1] as outcome_end  -- The day after the window that follows. NULL if the log ends sooner.
from positions, calendar, spans
order by cutoff_id
