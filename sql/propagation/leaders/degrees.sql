-- One row per subscriber with a call: how many people they called or were called by.
-- build: internal table per subscriber
select subscriber_id, count(*) as degree
from (select subscriber_id, callee_id from outgoing union select subscriber_id, caller_id from incoming)
group by subscriber_id
