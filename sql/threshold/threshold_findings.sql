-- What the burst paper's threshold model shows, in plain sentences.
-- build: table
with paper as (
    select
        map(list(key), list(paper)) as theirs,
        map(list(key), list(this_log)) as ours,
        max(n_people) filter (key = 'h1_h2') as n_weibull
    from paper_comparison
),

sentences (key, position, finding) as (
    select 'threshold_verdict', 1, case status
        when 'not_chosen' then 'The threshold model was not fitted. Add threshold to the setting models to fit it.'
        when 'too_few_gaps' then format(
            'Nobody has the {:,} gaps that the threshold model needs. Lower the setting min_gaps to fit shorter records.',
            min_gaps)
        when 'too_few_replicas' then format(
            'With {} no test can reject at the {:g} level. Raise the setting replicas.', counted(replicas, 'replica'), alpha)
        when 'untestable' then 'The threshold model could not be tested on anybody. model_tests gives each reason.'
        else format(
            'The burst paper''s threshold model describes the gaps of {:,.0f} of the {} tested, though its biased '
            || 'estimator can fail true two-state callers too.{}',
            n_tested * area_share, counted(n_tested, 'person'),
            coalesce(format(
                ' Of Weibull callers, the kind that the paper kept, {:.0f}% pass ({:.0f}% in the paper).',
                ours['area'], theirs['area']), ''))
    end
    from threshold_summary, settings, paper

    union all
    select 'threshold_hypotheses', 2, format(
        'At the best threshold, runs of {}s look memoryless for {:.0f}% of the {} ({:.0f}% in the paper){}.',
        noun(), ours['h1_h2'], counted(n_weibull, 'Weibull caller'), theirs['h1_h2'],
        coalesce(format(', and gaps look exponential on both sides for {:.0f}% ({:.0f}%)', ours['h3_h4'], theirs['h3_h4']), ''))
    from threshold_summary, paper
    where status != 'too_few_replicas'

    union all
    select 'threshold_edges', 3, format(
        'For {:.0f}% of subscribers the best threshold is at an end of the range searched, so it need not mark a real divide.',
        100 * edge_share)
    from threshold_summary
    where edge_share >= 0.1

    union all
    select 'threshold_unfitted', 4, format(
        'The threshold model could not be fitted to {:,} of {}. burst_fits gives each reason.',
        n_people - n_fitted, counted(n_people, 'subscriber'))
    from threshold_summary
    where n_fitted < n_people
)

select
    key,  -- A short, stable name for the finding.
    position,  -- The order in which to read them.
    finding  -- A plain statement.
from sentences
where finding is not null
order by position
