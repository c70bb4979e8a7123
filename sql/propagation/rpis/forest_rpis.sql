-- One row per RPI, under either list of services.
-- build: inline per day
select
    *,
    leader_of(n_subscribers, busiest_id, busiest_children) as leader_id,
    topology_of(n_subscribers, source_children, depth) as topology
from (
    select day, is_final, is_known, unnest(columns(* exclude (day, is_final, is_known)))
    from (select day, is_final, is_known, unnest(summary[1].rpis) from forests where summary is not null)
)
