-- What the burst paper's threshold model shows, in plain sentences.
-- build: table
with sentences as (
    select
        case
            when not list_contains(models, 'threshold')
                then 'The threshold model was not fitted. Add threshold to the setting models to fit it.'
            when n_people = 0 then format(
                'Nobody has the {:,} gaps that the threshold model needs. '
                || 'Lower the setting min_gaps to fit shorter records.', min_gaps)
            when alpha * (replicas + 1) < 1 then format(
                'With {:,} replicas no test can reject at the {:g} level. Raise the setting replicas.', replicas, alpha)
            else format(
                'The burst paper''s threshold model passes its area test at the {:g} level for {:.0f}% of the {:,} '
                || 'subscribers fitted (49% in the paper). Its estimator is biased, so true two-state callers '
                || 'can fail too.', alpha, 100 * area_share, n_fitted)
        end as verdict,
        case when alpha * (replicas + 1) >= 1 then format(
            'At the best threshold, runs of calls look memoryless for {:.0f}% of subscribers (91% in the paper), '
            || 'and gaps look exponential on both sides for {:.0f}% (37%).',
            100 * h1_h2_share, 100 * h3_h4_share)
        end as hypotheses,
        case when edge_share >= 0.1 then format(
            'For {:.0f}% of subscribers the best threshold is at an end of the range searched, '
            || 'so it need not mark a real divide.', 100 * edge_share)
        end as edges,
        case when n_fitted < n_people then format(
            'The threshold model could not be fitted to {:,} of {:,} subscribers. burst_fits gives each reason.',
            n_people - n_fitted, n_people)
        end as unfitted
    from threshold_summary, settings
),

numbered as (
    select unnest([1, 2, 3, 4]) as position, unnest([verdict, hypotheses, edges, unfitted]) as finding
    from sentences
)

select
    position,  -- The order in which to read them.
    finding  -- A plain statement.
from numbered
where finding is not null
order by position
