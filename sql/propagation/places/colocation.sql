-- Whether members of an RPI who were apart meet soon after it more often than at that hour on other days, in one
-- row. Each pair of colocation_pairs is its own control.
--
-- The test is exact: by chance a pair's meetings would fall on any of their days alike, the RPI's among them.
-- The pairs of one RPI are not independent, so only its pair with the most other days is counted.
-- build: table
with compared as (
    select *, n_other_meetings / n_other_days as usual from colocation_pairs where n_other_days > 0
),

counted as (
    select has_met, (has_met::integer + n_other_meetings) / (1 + n_other_days) as chance
    from compared
    qualify row_number() over (partition by rpi_id order by n_other_days desc, subscriber_id) = 1
),

totals as (
    select
        count(*) as n_pairs,
        count(*) filter (has_met) as n_met,
        avg(has_met::integer) as observed,
        stable_avg(usual) as expected
    from compared
)

select
    n_pairs,  -- Pairs that can be compared with another day.
    n_met,  -- Those that met after their RPI.
    observed,  -- Their share.
    expected,  -- The share of other days on which a pair met, on average.
    observed / nullif(expected, 0) as ratio,  -- Observed over expected: 1 is chance.
    (select meetings_p_value(count(*) filter (has_met), list(chance)) from counted) as p_value,  -- One-sided.
    (select count(*) from counted) as n_rpis,  -- The RPIs of those pairs.
    (select count(distinct id) from compared, unnest([subscriber_id, parent_id]) as pair (id)) as n_people,  -- People in those pairs.
    case
        when n_pairs > 0 then null
        when not exists (from calls where cell is not null) then 'The calls carry no cells. Name their column with --cell.'
        else 'No two members were apart and seen soon after, both after an RPI and on another day. Raise colocation_window_s.'
    end as reason  -- Why there is no test.
from totals
