-- One row per number that is left out of RPIs because it averages more than service_calls_per_day calls, in
-- or out, per active day. A switchboard or a voicemail number would join everybody's calls into one tree.
-- build: table
select
    subscriber_id,  -- The service.
    number,  -- Its number.
    sum(n_calls)::bigint as n_calls,  -- Calls that it made or took.
    count(*) as n_days,  -- Days on which it made or took a call.
    avg(n_calls) as calls_per_day  -- Calls per such day.
from service_days
join service_ids using (subscriber_id)
join subscribers using (subscriber_id)
group by subscriber_id, number
order by calls_per_day desc, subscriber_id
