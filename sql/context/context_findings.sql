-- What the context model shows, in plain sentences.
-- build: table
with named as (
    select *, case cause
        when 'self_excitation' then format('self-excitation (one {} prompting the next, or busy spells that look so)', noun())
        when 'rhythm' then 'daily rhythm'
        when 'duration' then 'hanging up'
        when 'redial' then format(if(noun() = 'call', 'redialling', 'repeating a {} to one person'), noun())
        when 'incoming' then format('incoming {}s', noun())
        else 'habits with particular contacts'
    end as words
    from context_causes
    where cause != 'duration' or exists (from calls where duration_s > 0)
),

causes as (
    select
        max(n_people) as n_sampled,
        bool_or(verdict = 'untested') as is_untested,
        string_agg(format('{:.0f}% is {}', 100 * share, words), ', ' order by share desc, cause)
            filter (share >= 0.005) as found,
        string_agg(split_part(words, ' (', 1), ', ' order by cause)
            filter (coalesce(share, 0) < 0.005) as absent,
        bool_or(cause = 'duration') as has_durations
    from named
),

compared as (
    select map(list(model), list(median_held_out_gain)) as gains, map(list(model), list(process_not_rejected_share)) as passes
    from model_comparison
),

sentences (key, position, finding) as (
    select 'context_causes', 1, case
        when not list_contains(models, 'context')
            then 'The context model was not fitted. Add context to the setting models to fit it.'
        when n_sampled is null then format(
            'The context model could not be fitted to anybody. It needs {} gaps, and a clock that ticks every 15 minutes or less.',
            least(min_gaps, 20))
        when is_untested
            then 'With one person, the causes of burstiness have no intervals. context_gains has what each term adds.'
        when found is null
            then format('Nothing foresees the next {} clearly better than a steady rate for each person does.', noun())
        else format(
            'Of what makes these {}s burstier than steady ones, with ordinary causes counted first, {}.{}{}',
            noun(), regexp_replace(found, ', (\d+% [^%]*)$', ' and \1'),
            coalesce(' Little or nothing is owed to ' || regexp_replace(absent, ', ([^,]*)$', ' or \1') || '.', ''),
            if(has_durations or noun() != 'call', '', ' With no durations, hanging up counts as self-excitation.'))
    end
    from causes, settings

    union all
    select 'context_gain', 2, format(
        'Knowing the circumstances makes the median person''s unseen gaps {:.2f} times as likely as a Weibull law does{}.',
        exp(gains['context']), coalesce(format(', where the best hidden Markov model reaches {:.2f}', exp(gains['best'])), ''))
    from compared

    union all
    select 'context_process', 3, format(
        'Judged also by the order of gaps and their hours, the context model describes {:.0f}% of the people tested{}.',
        100 * passes['context'], coalesce(format(', and the best hidden Markov model {:.0f}%', 100 * passes['best']), ''))
    from compared
)

select
    key,  -- A short, stable name for the finding.
    position,  -- The order in which to read them.
    finding  -- A plain statement.
from sentences
where finding is not null
order by position
