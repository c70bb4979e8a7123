-- One row per sentence of a methods paragraph, from this file's settings and counts. It covers what was built.
-- build: view, gathers
select
    1 as position,  -- The order of the sentences.
    format(
        'We analysed {:,} records among {:,} numbers over a {:,}-day period with Calltide {}, after excluding {:,} of {:,} rows, '
            || 'such as repeats and unanswered calls. '
            || 'Results about people concern the {:,} numbers whose records are complete ({}). A day began at {:02d}:00.',
        n_calls, n_numbers, (select count(*) from days), calltide_version, n_rows - n_calls, n_rows,
        (select count(*) from subscribers where is_fully_logged),
        case basis
            when 'listed' then 'as listed'
            when 'owners' then 'the owners of the logged phones'
            when 'inferred' then 'inferred from the other numbers not contacting each other'
            else 'assumed to be all'
        end,
        day_start_hour
    ) as sentence  -- A sentence or two.
from internal.closing_counts, calltide_info, settings, coverage
union all
select 2, format(
    'A gap is the time between the starts of a subscriber''s consecutive outgoing records within a day, and a burst is a run '
        || 'of gaps of at most {}.',
    case when burst_q is null then format('{:g} s', burst_gap_s) else format('{:g} times the subscriber''s mean gap', burst_q) end
)
from settings
where exists (from burst_findings)
union all
select 3, format(
    'Calling models ({}) were fitted to subscribers with at least {:,} gaps, and tested at level {:g} by the area between '
        || 'observed and fitted distributions, against up to {:,} simulated replicas (seed {}). The threshold model and '
        || 'the area test follow Jiang, Xie, Li, Zhou and Sornette.',
    array_to_string(models, ', '), min_gaps, alpha, replicas, seed
)
from settings
where exists (from model_tests)
union all
select 4, format(
    'Records that shared a person and began within {:g} s of another''s end were joined into trees, and those of {} '
        || 'or more people ({:,}) were taken as rapid propagations of information, after Dyagilev, Mannor and Yom-Tov. Numbers with '
        || 'over {:g} records a day, short codes and listed services were left out.',
    rpi_window_s, rpi_min_subscribers, (select count(*) from rpis), service_calls_per_day
)
from settings
union all
select 5, format(
    'Relaying was tested at level {:g} by comparing records to third people after and before an incoming one, with people '
        || 'as units and a Bonferroni correction over windows.', alpha
)
from settings
where exists (from propagation_verdict)
union all
select 6, 'PageRank was computed on the directed graph weighted by records, with damping 0.85, and communities by '
    || 'NetworKit''s refined Louvain method.'
where exists (from network_positions)
union all
select 7, 'Each number''s attempts were screened day by day, against its own last 28 active days and that day''s other '
    || 'callers, for mass calling, one-ring scams, takeovers and machines. Episodes found: ' || (select count(*) from alerts) || '.'
union all
select 8, format(
    'Churn was {}. Models were trained at earlier cut-offs, and judged once at a later one.',
    case when exists (from internal.given_churn) then 'taken from given dates' else format('{} days without an outgoing record', churn_silent_days) end
)
from settings
where exists (from churn_metrics)
