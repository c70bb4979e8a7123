-- The calls, keyed by who took them.
-- build: inline per day
select callee_id as subscriber_id, * exclude (callee_id) from calls
