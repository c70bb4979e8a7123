-- The rules: one row per suspect day that raises an alert, judged on that day and earlier ones only.
--
-- Many new numbers are 25, or three times the typical other caller's callees. It takes twice as many in the log's first
-- three days, when everyone is new, and of a number that always calls many. A message to a group counts its recipients
-- as a sixth each, since people write to a whole firm. On a day when others call more, the limits rise in proportion.
-- build: inline
with measured as (
    select
        *,
        greatest(25 * rush, 3 * others_callees)
            * if(n_days_before < 3 or (n_earlier_days >= 7 and n_new < 3 * usual_new), 2, 1) as many,
        if(n_sendings < n_attempts, greatest(n_new_starts, n_new / 6), n_new) as reach,
        reach >= many and (n_to_new >= n_attempts / 3 or reach >= 4 * many) as calls_strangers,
        n_to_new_answered / nullif(n_to_new, 0) as answered_share,
        n_called_back <= n_new / if(reach >= 3 * many, 2, 4) as is_one_way,
        n_new >= 3 and n_to_new_at_night * reach / n_new >= 12 * rush and n_new >= 5 * usual_new
            and n_at_night >= 5 * usual_at_night and n_attempts >= 2 * usual_attempts as has_changed
    from suspect_signs
),

judged as (
    select *, if(has_real_dates(), strftime(day, '%-d %B'), 'day ' || day_number(measured.day)) as on_day, case
        when calls_strangers and answered_share < 0.1 then 'one_ring'
        when is_settled and has_changed and is_one_way then 'takeover'
        when calls_strangers and is_one_way then 'mass_calling'
        when is_clockwork or (is_sleepless and rush = 1 and n_incoming < n_attempts / 2) then 'machine'
    end as kind
    from measured
),

described as (
    select
        *,
        case kind when 'machine' then n_attempts / 4 when 'mass_calling' then n_to_new else 2 * n_to_new end as harm,
        format('{} on {}, {}', counted(n_new, 'new number'), on_day, usually(usual_new)) as novelty,
        format('{} on {}, {}', counted(n_attempts, noun()), on_day, usually(usual_attempts)) as volume,
        if(n_answered < n_attempts, format('{:.0f}% answered', 100 * answered_share), null) as answers,
        format('{} {} back', if(n_called_back = 0, 'none', format('{:,}', n_called_back)), if(noun() = 'text', 'wrote', 'called')) as returns
    from judged
    where kind is not null
)

select
    number_key,
    day,
    kind,
    harm / (harm + 100) as score,
    case kind
        when 'takeover' then concat_ws(
            '; ', novelty, format('{:,} of {} at night, {}', n_at_night, counted(n_attempts, noun()), usually(usual_at_night)), answers
        )
        when 'machine' then concat_ws(
            '; ',
            volume,
            if(is_clockwork, format('{:,} of them about {:,.0f} s after the last', n_on_beat, beat_s), null),
            if(is_sleepless, format('active in {} of the 24 hours', n_hours), null)
        )
        else concat_ws('; ', novelty, answers, returns)
    end as reason
from described
