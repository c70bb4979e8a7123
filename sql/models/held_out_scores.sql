-- One row per fitted subscriber and model: how well a fit to the first 70% of gaps foresees the rest.
-- build: internal table per subscriber, costly
with scored as (
    select subscriber_id, unnest(held_out_gains(gaps, day_sizes, tick_s, list_filter(models, lambda model: model != 'context'))) as score
    from gap_lists, settings
    where models != ['context']
)

select
    subscriber_id,  -- Whose gaps were scored.
    score.model as model,  -- threshold, likelihood or best.
    score.gain as gain,  -- Nats per held-out gap, over a Weibull fit.
    score.reason as reason  -- Why there is no score.
from scored
