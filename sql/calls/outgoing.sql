-- The calls, keyed by who made them.
-- build: inline per day
select caller_id as subscriber_id, * exclude (caller_id) from calls
