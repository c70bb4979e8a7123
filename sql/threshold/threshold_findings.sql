-- What the burst paper's threshold model shows, in plain sentences.
-- build: table
with sentences as (
    select
        unnest([1, 2, 3, 4]) as position,
        unnest([
            case
                when not list_contains(models, 'threshold')
                    then 'The threshold model was not fitted. Add threshold to the setting models to fit it.'
                when n_people = 0
                    then format('Nobody has the {:,} gaps that the threshold model needs. Lower the setting min_gaps to fit shorter records.', min_gaps)
                else format('The paper''s threshold model passes its area test at the {:g} level for {:.0f}% of the {:,} subscribers it was fitted to (49% in the paper).', alpha, 100 * area_share, n_fitted)
            end,
            format('At the best threshold, run lengths look memoryless for {:.0f}% of subscribers (91% in the paper), and gaps look exponential on both sides for {:.0f}% (37%).', 100 * h1_h2_share, 100 * h3_h4_share),
            case when edge_share >= 0.1 then format('For {:.0f}% the best threshold is at an end of the range searched, so it need not mark a real divide.', 100 * edge_share) end,
            case when n_fitted < n_people then format('The threshold model could not be fitted to {:,} of {:,} subscribers; burst_fits gives each reason.', n_people - n_fitted, n_people) end
        ]) as finding
    from threshold_summary, settings
)

select
    position,  -- The order in which to read them.
    finding  -- One sentence.
from sentences
where finding is not null
order by position
