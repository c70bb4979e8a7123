-- One row: whether churn could be predicted, how well, and whether RPIs helped.
-- build: table
with rpi_gain as (
    select
        case
            when not study.uses_rpis then 'left_out'
            when auc.gain_low > 0 and ap.gain > 0 then 'improve'
            when ap.gain_low > 0 then 'sharpen'
            when least(auc.gain_high, ap.gain_high) < 0 then 'harm'
            else 'unclear'
        end as verdict
    from churn_gains as auc, churn_gains as ap, churn_study
    where auc.feature_set = 'rpi' and auc.metric = 'auc' and ap.feature_set = 'rpi' and ap.metric = 'average_precision'
),

expectation as (
    select stable_sum(mean_score * n_people) as n_expected
    from churn_calibration
    where feature_set = 'rpi'
)

select
    case
        when not exists (from churn_cutoffs) then if(n_collapsed > 0, 'collapsed', 'too_short')
        when least(train_churners, test_churners) < fewest then 'too_few_churners'
        when not is_enough then 'too_few_stayers'
        when (select auc_low from churn_metrics where feature_set = 'rpi') > 0.5 then 'ranked'
        else 'chance'
    end as verdict,  -- ranked or chance, at the test cut-off. Or why churn was skipped: too_short, collapsed, too_few_churners or too_few_stayers.
    (from rpi_gain) as rpi_verdict,  -- What RPI features do to the ranking: improve, sharpen (its top only), unclear, harm, or left_out in training.
    n_collapsed as n_collapsed_days,  -- Logged days at the end that are left out, because the whole log falls away in them.
    n_expected,  -- Churners that the model expected at the test cut-off.
    abs(n_expected - test_churners) > greatest(3 * sqrt(test_churners), 0.15 * test_churners) as has_drift  -- Whether that is clearly not how many there were.
from churn_span, churn_sample, expectation
