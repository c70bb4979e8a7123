-- The calls, keyed by who made them, with a message to several people standing once.
-- build: inline per day
select * from outgoing anti join message_copies using (call_id)
