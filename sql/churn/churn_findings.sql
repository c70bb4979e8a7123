-- What churn prediction found, in plain sentences, or why it was skipped.
-- build: table
with facts as (
    select
        *,
        (select count(*) from given_churn) as n_labels,
        (select count(*) from given_churn semi join subscribers using (number)) as n_labels_found
    from churn_verdict, churn_span, churn_sample, settings
),

sentences as (
    select 1 as rank, 'churn_verdict' as key, format(
        'Churn was skipped: the log has {:,} logged days{}, and churn_silent_days={} needs {:,}. {}',
        n_logged, if(verdict = 'collapsed', ' before it collapses', ''), churn_silent_days, (5 * churn_silent_days + 1) // 2,
        if(n_logged < 3, 'Use a longer log.', format('Try --set churn_silent_days={}.', greatest(n_logged // 4, 1)))
    ) as finding
    from facts
    where verdict in ('too_short', 'collapsed')

    union all
    select 1, 'churn_verdict', format(
        'Churn was skipped: it takes {} people who {} both in training and at the test cut-off, and there are {:,} and {:,}. {}',
        fewest,
        if(lacks_churners, 'churned', 'stayed'),
        if(lacks_churners, train_churners, train_stayers),
        if(lacks_churners, test_churners, test_stayers),
        case
            when n_labels > 0 then 'Check the dates in --churn-labels, or change churn_silent_days.'
            when lacks_churners then 'A smaller churn_silent_days counts more people as churners.'
            else 'A larger churn_silent_days counts fewer people as churners.'
        end
    )
    from (select *, verdict = 'too_few_churners' as lacks_churners from facts)
    where verdict in ('too_few_churners', 'too_few_stayers')

    union all
    select 1, 'churn_verdict', format(
        'Of {:,} subscribers judged at the test cut-off, {:,} {} in the next {} days. {}: AUC {:.2f} ({:.2f} to {:.2f}), against {:.2f} from days since the last call alone. Its top 10% churned at {:.1f} times the overall rate.',
        model.n_people, model.n_churners, if(n_labels > 0, 'left', 'made no call'), churn_silent_days,
        if(verdict = 'ranked', 'The model ranked them better than chance', 'The model did no better than chance, so do not rely on its scores'),
        model.auc, model.auc_low, model.auc_high, recency.auc, model.lift_top_10pct
    )
    from facts, churn_metrics as model, churn_metrics as recency
    where model.feature_set = 'rpi' and recency.feature_set = 'recency'

    union all
    select 1.5, 'collapse', format(
        'The whole log falls to under half of its usual callers in its last {:,} logged days, as at the end of a study. That is not churn, so the log is read as ending before them.',
        n_collapsed
    )
    from facts
    where n_collapsed > 0

    union all
    select 2, 'rpi_gain', case
        when rpi_verdict = 'left_out' then 'RPIs add nothing to churn prediction in this log: they did not clearly help at the training cut-offs, so the model leaves them out.'
        else format(
            '{}: beyond usage and contacts, they change AUC by {:+.3f} ({:+.3f} to {:+.3f}) and average precision by {:+.3f} ({:+.3f} to {:+.3f}).',
            case rpi_verdict
                when 'improve' then 'RPIs improve churn prediction'
                when 'sharpen' then 'RPIs sharpen the top of the churn ranking, but do not improve it clearly as a whole'
                when 'harm' then 'RPIs do churn prediction more harm than good in this log'
                else 'RPIs add nothing clear to churn prediction in this log'
            end,
            auc.gain, auc.gain_low, auc.gain_high, ap.gain, ap.gain_low, ap.gain_high
        )
    end
    from churn_verdict, churn_gains as auc, churn_gains as ap
    where auc.feature_set = 'rpi' and auc.metric = 'auc' and ap.feature_set = 'rpi' and ap.metric = 'average_precision'

    union all
    select 3, 'drift', format(
        'The model expected {:,.0f} churners at the test cut-off, not {:,}. The churn rate drifts, so trust the order of the scores more than their size.',
        n_expected, test_churners
    )
    from facts
    where has_drift

    union all
    select 4, 'outlook', format(
        'Of {:,} subscribers active at the end of the log, about {:,.0f} are expected to churn, and {:,} are more likely to than not.',
        count(*), stable_sum(score), count(*) filter (score > 0.5)
    )
    from churn_scores
    having count(*) > 0

    union all
    select 5, 'unknown_labels', format('{:,} of the {:,} churn labels name a number that is not in the log.', n_labels - n_labels_found, n_labels)
    from facts
    where n_labels_found < n_labels
)

select
    key,  -- A stable name for the finding.
    cast(row_number() over (order by rank) as integer) as position,  -- Order of reading.
    finding  -- The sentence.
from sentences
order by position
