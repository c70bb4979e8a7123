-- What the alerts show, in sentences that name nobody.
-- build: table
with examined as (
    select coalesce(sum(n_callers), 0) as n_caller_days, max(day) as last_day from day_norms
),

raised as (
    select
        count(*) as n_alerts,
        count(distinct number) as n_numbers,
        count(*) filter (first_day = (select last_day from examined)) as n_started,
        count(*) filter (last_day = (select last_day from examined)) as n_open
    from alerts
),

kinds as (
    select string_agg(format('{:,} {}', n_alerts, replace(kind, '_', if(kind = 'one_ring', '-', ' '))), ', ' order by n_alerts desc, kind) as listed
    from (select kind, count(*) as n_alerts from alerts group by kind)
),

sentences as (
    select 'alert_verdict' as key, 1 as position, case
        when n_caller_days = 0 then 'Nobody was examined for signs of fraud.'
        when n_alerts = 0 then 'No number shows signs of mass calling, a one-ring scam, a takeover or a machine.'
        else format('{} raised {} ({}): {}, not proof.',
            counted(n_numbers, 'number'), counted(n_alerts, 'alert'), listed, if(n_alerts = 1, 'a lead', 'leads'))
    end as finding
    from examined, raised, kinds

    union all
    select 'open_alerts', 2, format('{} {} still open on the last day, and {} started on it.',
        counted(n_open, 'alert'), if(n_open = 1, 'was', 'were'), if(n_started = 0, 'none', format('{:,}', n_started)))
    from raised
    where n_open > 0

    union all
    select 'examined', 3, format(
        'Every caller was examined on each of its days, {} in all. {:,} had enough {}s, of the right pattern, for a closer look.',
        counted(n_caller_days, 'caller-day'), (select count(*) from suspect_days), noun())
    from examined
    where n_caller_days > 0

    union all
    select 'no_unanswered', 4, 'The log holds no unanswered calls, so a one-ring scam cannot show in it.'
    where noun() = 'call' and exists (from day_norms) and not exists (from unanswered_calls)
)

select
    key,  -- A short, stable name for the finding.
    position,  -- The order in which to read them.
    finding  -- A plain statement.
from sentences
order by position
