-- The days on which a number made or took over half of service_calls_per_day. Every service has one, so only
-- these numbers need a full count.
-- build: internal table per day
select caller_id as subscriber_id, day
from calls
group by all
having count(*) > (select service_calls_per_day / 2 from settings)
union
select callee_id, day
from calls
group by all
having count(*) > (select service_calls_per_day / 2 from settings)
