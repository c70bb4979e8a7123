-- One row per case and RPI that the subscriber joined in the two windows before the cut-off.
-- The RPIs are those known on their own day, so a number that later turns into a service cannot change them.
-- A member has stopped if their last call falls in the same stretch as the RPI: the earlier window,
-- or the first half of the last one.
-- build: internal table per day
with members as (
    select
        nodes.*,
        flag,
        coalesce(quiet_at & flag != 0, false) as is_quiet,
        coalesce(silent_at & flag != 0, false) as is_silent,
        coalesce(
            case
                when day < window_start then gone_at & ~long_gone_at
                when day < half_start then silent_at & ~gone_at
            end & flag != 0,
            false
        ) as has_stopped
    from known_rpi_nodes as nodes
    left join churn_activity using (subscriber_id)
    join churn_cutoffs on day >= history_start and day < cutoff
),

silences as (
    select
        rpi_id,
        flag,
        count(if(is_quiet, 1, null)) as n_quiet,
        count(if(is_silent, 1, null)) as n_silent,
        count(if(has_stopped, 1, null)) as n_stopped
    from members
    group by rpi_id, flag
)

select
    subscriber_id,  -- The member.
    cutoff_id,  -- The cut-off.
    members.day,  -- The RPI's day.
    members.day >= half_start as is_in_half,  -- Whether that is in the window's last half.
    parent_id is null as is_source,  -- Whether the member made the first call.
    leader_id is not distinct from subscriber_id as is_leader,  -- Whether they led the RPI.
    n_children = 0 as is_leaf,  -- Whether they brought nobody in.
    n_subscribers,  -- The RPI's size.
    rpi.depth,  -- Its depth.
    topology = 'chain' as is_chain,  -- Whether it is a chain.
    topology not in ('chain', 'other') as is_star,  -- Whether it is one of the three kinds of star.
    cast(n_quiet - is_quiet::integer as integer) as quiet_others,  -- Other members with no call in the last quarter window.
    cast(n_silent - is_silent::integer as integer) as silent_others,  -- Other members with no call in the last half window.
    cast(n_stopped - has_stopped::integer as integer) as stopped_others  -- Other members who have stopped.
from members
join churn_cases using (subscriber_id, flag)
join silences using (rpi_id, flag)
join known_rpis as rpi using (rpi_id)
