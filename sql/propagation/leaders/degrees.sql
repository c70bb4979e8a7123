-- One row per fully logged subscriber, services aside: how many people they called or were called by, and in how many calls.
-- build: internal table per subscriber
with contacts as (
    select subscriber_id, count(*) as n_calls
    from (select subscriber_id, callee_id as other_id from outgoing union all select subscriber_id, caller_id from incoming)
    join subscribers using (subscriber_id)
    anti join service_ids using (subscriber_id)
    where is_fully_logged
    group by subscriber_id, other_id
)

select subscriber_id, count(*) as degree, sum(n_calls)::bigint as n_calls
from contacts
group by subscriber_id
