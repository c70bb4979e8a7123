-- One row per case and RPI that the subscriber joined in the two windows before the cut-off.
-- The RPIs are those known on their own day, so a number that later turns into a service cannot change them.
-- A member stopped at an RPI if they stopped within an eighth of a window of its day.
-- build: internal table per day, bulky
with nodes as materialized (
    select rpi_id, day, subscriber_id, parent_id is null as is_source, n_children = 0 as is_leaf
    from known_rpi_nodes
),

stops as (
    select rpi_id, subscriber_id, bit_or(stopped_at) as stopped_at
    from nodes
    join churn_stops using (subscriber_id)
    where abs(last_day - day) <= (select any_value(eighth) from churn_cutoffs)
    group by rpi_id, subscriber_id
),

members as materialized (
    select
        nodes.*,
        coalesce(quiet_at, 0) as quiet_at,
        coalesce(silent_at, 0) as silent_at,
        coalesce(stopped_at, 0) as stopped_at
    from nodes
    left join stops using (rpi_id, subscriber_id)
    left join churn_activity using (subscriber_id)
),

joined as materialized (
    select members.*, cutoff_id, flag, day >= half_start as is_in_half
    from members
    join churn_cases using (subscriber_id)
    where day >= history_start and day < cutoff
),

silences as (
    select
        rpi_id,
        flag,
        sum(sign(quiet_at & flag)) as n_quiet,
        sum(sign(silent_at & flag)) as n_silent,
        sum(sign(stopped_at & flag)) as n_stopped
    from members
    join (select distinct rpi_id, flag from joined) using (rpi_id)
    group by rpi_id, flag
)

select
    subscriber_id,  -- The member.
    cutoff_id,  -- The cut-off.
    joined.day,  -- The RPI's day.
    is_in_half,  -- Whether that is in the window's last half.
    is_source,  -- Whether the member made the first call.
    leader_id is not distinct from subscriber_id as is_leader,  -- Whether they led the RPI.
    is_leaf,  -- Whether they brought nobody in.
    n_subscribers,  -- The RPI's size.
    depth,  -- Its depth.
    topology = 'chain' as is_chain,  -- Whether it is a chain.
    topology not in ('chain', 'other') as is_star,  -- Whether it is one of the three kinds of star.
    n_quiet::integer - sign(quiet_at & flag) as quiet_others,  -- Other members with no call in the last quarter window.
    n_silent::integer - sign(silent_at & flag) as silent_others,  -- Other members with no call in the last half window.
    n_stopped::integer - sign(stopped_at & flag) as stopped_others  -- Other members who stopped at the RPI.
from joined
join silences using (rpi_id, flag)
join known_rpis using (rpi_id)
