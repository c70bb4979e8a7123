-- One row per fully logged subscriber, services aside: how many people they called or were called by, and in how many calls.
-- build: internal table
select subscriber_id, count(*) as degree, sum(n_out + n_in)::bigint as n_calls
from contacts
join subscribers using (subscriber_id)
anti join service_ids using (subscriber_id)
where is_fully_logged
group by subscriber_id
