-- One row per active day of each number that may be a service.
-- build: internal table
select
    subscriber_id,
    day,
    count(*) as n_calls,
    avg(count(*)) over (partition by subscriber_id order by day)
        > (select service_calls_per_day from settings) as is_service_so_far
from call_parties
where subscriber_id in (select subscriber_id from busy_days)
group by subscriber_id, day
