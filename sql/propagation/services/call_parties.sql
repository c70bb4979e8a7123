-- Two rows per call: its caller and its callee.
-- build: inline per day
select caller_id as subscriber_id, day from calls
union all
select callee_id, day from calls
