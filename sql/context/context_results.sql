-- One row per subscriber with a context model: their own factors, its held-out gain and its tests.
-- build: internal table per subscriber, costly
with made as (from sendings semi join context_people using (subscriber_id)),

taken as (from incoming semi join context_people using (subscriber_id))

select
    subscriber_id,  -- Whose calls were fitted.
    fit_context(calls, tick_s, shared, min_gaps, replicas, alpha, stop_early, seed, number) as fit  -- The results, or a reason.
from context_calls('made', 'taken')
join context_people using (subscriber_id)
cross join context_terms
cross join settings
