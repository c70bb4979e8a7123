-- One row per number and day that raised an alert, judged on that day and earlier ones only. Leads, not proof.
-- build: table
select
    number,  -- The caller.
    subscriber_id,  -- Its id. NULL if it was never in an answered call.
    day,  -- The day.
    kind,  -- mass_calling, one_ring, takeover or machine.
    score,  -- From 0 to 1, as in alerts.
    reason,  -- The figures, in words.
    n_attempts,  -- Calls that it tried.
    n_answered,  -- Those that were answered.
    n_new,  -- Numbers that it tried, and with which it had never been in touch.
    n_called_back  -- Those of them that tried to call it that day.
from alert_histories
where kind is not null
order by day, number
