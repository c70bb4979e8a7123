-- One row per fitted subscriber and hidden Markov model: its estimates, states, test and curves.
-- build: internal table per subscriber, costly
with chosen as (
    select unnest(list_intersect(models, ['likelihood', 'best'])) as model from settings
),

studied as (
    select
        subscriber_id,
        model,
        len(gaps) as n_gaps,
        study_hidden_model(model, gaps, day_sizes, tick_s, replicas, alpha, stop_early, seed, number) as study
    from gap_lists, chosen, clock, settings
)

select
    subscriber_id,  -- Whose gaps were fitted.
    model,  -- likelihood or best.
    n_gaps,  -- How many gaps.
    study.fit as fit,  -- The two-state estimates of likelihood.
    study.test as test,  -- The area test.
    study.states as states,  -- The states, shortest gaps first.
    study.gap_s as gap_s,  -- Eight points a decade, from 1 second to the longest gap.
    study.observed as observed,  -- The share of gaps at least as long as each point.
    study.fitted as fitted  -- The model's probability of the same.
from studied
