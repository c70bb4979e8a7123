-- One row per fitted subscriber: the area test of the paper's threshold model, and its four hypotheses.
-- build: internal table per subscriber, costly
with tested as (
    select
        subscriber_id,
        len(gaps) as n_gaps,
        all_threshold_tests(gaps, day_sizes, tick_s, replicas, alpha, stop_early, seed, number) as tests
    from gap_lists, clock, settings
    where list_contains(models, 'threshold')
)

select
    subscriber_id,  -- Whose gaps were tested.
    n_gaps,  -- How many.
    tests.test as test,  -- The area test.
    tests.hypotheses as hypotheses  -- H1 to H4.
from tested
