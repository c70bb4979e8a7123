-- What churn prediction found, in plain sentences, or why it was skipped. They name attributes, and never their values.
-- build: table
with labels as (
    select count(*) as n_labels, count(subscriber_id) as n_labels_found
    from given_churn
    left join subscribers using (number)
),

facts as (
    select
        *,
        format('{} in the next {}', if(n_labels > 0, 'left', 'made no ' || noun()), counted(churn_silent_days, 'day')) as outcome
    from churn_verdict, churn_span, churn_sample, labels, settings
),

attribute_names as (
    select verdict, count(*) as n_names, string_agg('"' || attribute || '"', ', ' order by attribute) as names
    from churn_attributes
    group by verdict
),

additions as (
    select 'rpi' as feature_set, 'RPIs' as subject, rpi_verdict as verdict, 'usage and contacts' as baseline from facts
    union all
    select 'attributes', 'The attributes', attributes_verdict, 'the log itself' from facts
),

sentences as (
    select 1 as rank, 'churn_verdict' as key, format(
        'Churn was skipped: the log has {}{}, and churn_silent_days={} needs {:,}. {}',
        counted(n_logged, 'logged day'), if(verdict = 'collapsed', ' before it collapses', ''),
        churn_silent_days, (5 * churn_silent_days + 1) // 2,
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
        'Subscribers who are still calling {}. Of {:,} at the test cut-off, {:,} {}{}.',
        case still_calling_verdict
            when 'ranked' then 'can be ranked by their risk of leaving'
            when 'habit' then 'cannot be ranked beyond their habit of calling, and show no clear warning of leaving'
            when 'chance' then 'cannot be ranked: the model did no better than chance, so do not rely on their scores'
            else 'cannot be ranked with confidence: too few of them left, or stayed, to test the scores'
        end,
        calling.n_people, n_churners, outcome,
        case
            when still_calling_verdict = 'too_few' then ''
            when n_labels > 0 or still_calling_verdict = 'chance' then format(
                ', and the AUC was {:.2f} ({:.2f} to {:.2f}), against 0.50 for guessing', auc, auc_low, auc_high
            )
            else format(
                '. Among people with like habits the AUC was {:.2f} ({:.2f} to {:.2f}), against 0.50 for guessing. Across habits it was {:.2f} ({:.2f} to {:.2f}), but light callers fall silent more even if people leave at random, and habit alone gives {:.2f}',
                warning_auc, warning_auc_low, warning_auc_high, auc, auc_low, auc_high, habit_auc
            )
        end
    )
    from facts
    join churn_segments as calling using (feature_set)
    where segment = 'still_calling'

    union all
    select 2, 'collapse', format(
        'The whole log falls to under half of its usual callers in its last {}, as at the end of a study. That is not churn, so the log is read as ending before them.',
        counted(n_collapsed, 'logged day')
    )
    from facts
    where n_collapsed > 0

    union all
    select 3, 'campaign', format(
        'Of the {:,} highest scores among those still calling, about {:,.0f} ({:,} to {:,}) are expected to {}, against {:,.0f} ({:,} to {:,}) of as many taken at random{}.',
        n_targeted, size.n_expected, n_expected_low, n_expected_high, if(n_labels > 0, 'leave', 'fall silent'),
        n_at_random, n_at_random_low, n_at_random_high,
        case
            when still_calling_verdict = 'habit' then ', but largely because they seldom call: they may be no likelier to leave'
            when n_labels = 0 then format(', though picking by habit alone would find {:,.0f}, and only the lead over that is a warning of leaving', n_by_habit)
            else ''
        end
    )
    from facts, (from churn_campaign order by abs(ln(10 * n_targeted / (select max(n_targeted) from churn_campaign))), n_targeted limit 1) as size
    where still_calling_verdict in ('ranked', 'habit')

    union all
    select 4, 'everyone', format(
        'With those who had already gone quiet, {:,} of {:,} {}. Over them all the AUC was {:.2f} ({:.2f} to {:.2f}), {}.',
        model.n_churners, model.n_people, outcome, model.auc, model.auc_low, model.auc_high,
        if(verdict = 'ranked', format('and days since the last {} alone give {:.2f}', noun(), recency.auc), 'no better than chance')
    )
    from facts
    join churn_metrics as model using (feature_set)
    join churn_metrics as recency on recency.feature_set = 'recency'

    union all
    select if(feature_set = 'rpi', 5, 6), feature_set || '_gain', case
        when verdict = 'left_out' then subject || ' add nothing to churn prediction in this log: they did not clearly help at the training cut-offs, so the model leaves them out.'
        else format(
            '{} {}: beyond {}, they change AUC by {:+.3f} ({:+.3f} to {:+.3f}) and average precision by {:+.3f} ({:+.3f} to {:+.3f}).',
            subject,
            case verdict
                when 'improve' then 'improve churn prediction'
                when 'sharpen' then 'sharpen the top of the churn ranking, but do not improve it clearly as a whole'
                when 'harm' then 'do churn prediction more harm than good in this log'
                else 'add nothing clear to churn prediction in this log'
            end,
            additions.baseline, auc.gain, auc.gain_low, auc.gain_high, ap.gain, ap.gain_low, ap.gain_high
        )
    end
    from additions
    join churn_gains as auc using (feature_set)
    join churn_gains as ap using (feature_set)
    where auc.metric = 'auc' and ap.metric = 'average_precision'

    union all
    select 7, 'attributes_' || verdict, case verdict
        when 'used' then format('The churn model uses {}.', names)
        when 'gives_outcome_away' then format('The churn model leaves out {}, which {} away who left, as a status or a closing date does.', names, if(n_names = 1, 'gives', 'give'))
        else format('The churn model leaves out {}, whose dates come after the cut-offs and could give the outcome away.', names)
    end
    from attribute_names
    where verdict != 'no_help'

    union all
    select 8, 'drift', format(
        'The model expected {} at the test cut-off, not {:,}. The churn rate drifts, so trust the order of the scores more than their size.',
        counted(n_expected, 'churner'), test_churners
    )
    from facts
    where has_drift

    union all
    select 9, 'outlook', format(
        'At the end of the log, churn is expected of about {:,.0f} of the {:,} still calling, and {:,.0f} of the {:,} gone quiet.',
        stable_sum(if(segment = 'still_calling', score, 0)), count(*) filter (segment = 'still_calling'),
        stable_sum(if(segment = 'gone_quiet', score, 0)), count(*) filter (segment = 'gone_quiet')
    )
    from churn_scores
    having count(*) > 0

    union all
    select 10, 'unknown_labels', format(
        '{:,} of the {} {} a number that is not in the log.',
        n_labels - n_labels_found, counted(n_labels, 'churn label'), if(n_labels - n_labels_found = 1, 'names', 'name')
    )
    from facts
    where n_labels_found < n_labels
)

select
    key,  -- A stable name for the finding.
    cast(row_number() over (order by rank, key desc) as integer) as position,  -- Order of reading.
    finding  -- The sentence.
from sentences
order by position
