-- What the likelihood and best models show, in plain sentences.
-- build: table
with verdicts as (
    select
        if(model = 'best', 3, 1) as position,
        format(
            '{} passes the area test at the {:g} level for {:.0f}% of {:,} subscribers, with a median area of {:.3f}{}.',
            if(model = 'best', 'The model chosen for each person (best)', 'The two-state model by maximum likelihood'),
            alpha, 100 * not_rejected_share, n_tested, median_area,
            coalesce(format(' and {:+.3f} held-out nats per gap over a Weibull fit', median_held_out_gain), '')
        ) as finding
    from model_comparison, settings
    where model != 'threshold'
),

rates as (
    select
        2 as position,
        format(
            'The median subscriber waits {:,.0f} s between calls in a burst, and {:,.0f} min otherwise.',
            median(t_p + 1 / lambda_b), median(t_p + 1 / lambda_n) / 60
        ) as finding
    from burst_fits
    where model = 'likelihood'
),

sizes as (
    select max(state) as n_states from model_states where model = 'best' group by subscriber_id
),

richness as (
    select
        4 as position,
        format('The chosen model has more than two states for {:.0f}% of subscribers.', 100 * count_if(n_states > 2) / count(*)) as finding
    from sizes
),

failures as (
    select
        5 as position,
        format('No hidden-state model could be fitted to {:,} of the subscribers; model_tests gives each reason.', nullif(max(n_people - n_tested), 0)) as finding
    from model_comparison
    where model != 'threshold'
),

skipped as (
    select
        6 as position,
        case
            when not list_has_any(models, ['likelihood', 'best'])
                then 'The likelihood and best models were not fitted. Add them to the setting models to fit them.'
            when not exists (from model_comparison)
                then format('Nobody has the {:,} gaps that the likelihood and best models need. Lower the setting min_gaps to fit shorter records.', min_gaps)
            when not list_contains(models, 'likelihood')
                then 'Unbiased rates and burst probabilities were not computed. Add likelihood to the setting models to get them.'
        end as finding
    from settings
),

sentences as (
    from verdicts union all from rates union all from richness union all from failures union all from skipped
)

select
    position,  -- The order in which to read them.
    finding  -- One sentence.
from sentences
where finding is not null
order by position
