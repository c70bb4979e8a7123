-- One row per subscriber with a call: how many people they called or were called by, and in how many calls.
-- build: internal table per subscriber
with contacts as (
    select subscriber_id, count(*) as n_calls
    from (select subscriber_id, callee_id as other_id from outgoing union all select subscriber_id, caller_id from incoming)
    group by subscriber_id, other_id
)

select subscriber_id, count(*) as degree, sum(n_calls)::bigint as n_calls
from contacts
group by subscriber_id
