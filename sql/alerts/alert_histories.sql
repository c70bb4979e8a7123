-- One row per active day of each number that ever raised an alert.
-- build: internal table
select
    number,  -- The number.
    subscriber_id,  -- Its id, if it has one.
    day,  -- The day.
    kind,  -- The alert, or NULL on an ordinary day.
    score,  -- Its score.
    reason,  -- Its figures, in words.
    n_attempts,  -- Calls that the number tried.
    n_answered,  -- Those that were answered.
    n_at_night,  -- Those tried at night: from 23:00 to 07:00, if days start at 04:00.
    n_callees,  -- Different numbers that it tried.
    n_new,  -- Those with which it had never been in touch.
    n_called_back,  -- Those new numbers that tried to call it that day.
    n_incoming  -- Calls to it, answered or not.
from watched_days
left join judged_days using (number_key, day)
join numbers using (number_key)
left join subscriber_keys using (number_key)
qualify count(kind) over (partition by number_key) > 0
order by number, day
