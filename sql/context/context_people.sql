-- Who gets the context model: fully logged subscribers with 20 gaps, or with min_gaps if that is fewer.
-- build: inline per subscriber
select subscriber_id, number, tick_s, n_gaps + active_days as n_calls, n_incoming
from caller_profiles
join subscribers using (subscriber_id)
join subscriber_clocks using (subscriber_id)
where is_fully_logged and n_gaps >= (select least(min_gaps, 20) from settings)
    and (select list_contains(models, 'context') from settings)
