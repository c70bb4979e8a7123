-- One row per fitted subscriber: the area test of their best model.
-- build: internal table per subscriber, costly
select
    subscriber_id,  -- Whose gaps were tested.
    n_gaps,  -- How many gaps.
    hidden_area_test('best', fit.stored, gaps, day_sizes, tick_s, replicas, alpha, stop_early, seed, number) as test,  -- NULL without a fit.
    fit.reason as fit_reason  -- Why there is no fit.
from best_fits
join gap_lists using (subscriber_id)
cross join settings
