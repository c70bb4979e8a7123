-- One row per pair of numbers that were in a call, if the calls must show whose log this is. Services show nothing.
-- build: inline
select
    least(caller_id, callee_id) as one_id,
    greatest(caller_id, callee_id) as other_id,
    count(*) as n_calls,
    bool_or(caller_id < callee_id) as one_called,
    bool_or(caller_id > callee_id) as other_called
from calls
where not exists (from given_numbers where list = 'subscribers') and (select bool_and(is_logged) from subscriber_keys)
group by one_id, other_id
having one_id not in (select subscriber_id from declared_services)
    and other_id not in (select subscriber_id from declared_services)
