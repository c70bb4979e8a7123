-- The findings about relays.
-- build: inline
with worded as (
    select
        *,
        format(
            '{} to a third person came within {} after a {}, against {:,} in the same time before one ({}{})',
            counted(n_after, noun()), seconds_in_words(within_s), noun(), n_before, p_in_words(p_value),
            if(verdict <> 'relayed' and p_value < 1, format(' for the most favourable window, {}', seconds_in_words(clearest_s)), '')
        ) as counts,
        if(has_durations and within_s <= 30, ' and unlogged ringing can shift lags this short', '') as ringing,
        if(has_durations or noun() = 'text', '', ' The log gives few or no durations, which hides short lags.')
            || if(sampled_share < 1, format(' This counts one in {:.0f} of each person''s days; raise null_sample_calls for more.', 1 / sampled_share), '')
            as caveats
    from propagation_verdict
)

select
    'relay_verdict' as key,
    case
        when verdict = 'relayed'
            then format('One {} prompts another, though nothing shows what was said{}: {}.{}', noun(), ringing, counts, caveats)
        when verdict <> 'too_few'
            then format('There is no clear sign that one {} prompts another: {}.{}', noun(), counts, caveats)
        when not exists (from lag_ranges where is_tested)
            then format('The log''s clock is too coarse to tell whether one {} prompts another.', noun())
        else format(
            'There is too little to tell whether one {0} prompts another: {1} made {2} to a third person close to a {0} to them.',
            noun(), counted(n_people, 'person'), counted(n_after + n_before, noun())
        )
    end as finding
from worded
union all
select
    'relay_fade',
    format(
        'The excess {} {}: from then to {}, {} came after and {:,} before.',
        if(ratio_low > 1, 'has not faded at', 'fades after'),
        seconds_in_words(from_s), seconds_in_words(to_s), counted(relay_lags.n_after, noun()), relay_lags.n_before
    )
from propagation_verdict
join relay_lags on from_s = within_s
where verdict = 'relayed'
union all
select
    'shared_activity',
    format(
        'People are active together: a {0} to someone is followed by their {0} to a third person {1} with each caller''s days shuffled. That needs nothing to be passed on.',
        noun(), coalesce(format('{:.2f} times as often as', propagation_tests.ratio), 'as it never is')
    )
from propagation_verdict, propagation_tests
where verdict = 'shared_activity' and statistic = 'relays'
