-- What one row of calls is in this log: a call, a text or, where both are taken, an event.
-- build: inline macro()
select (select case kinds when 'calls' then 'call' when 'texts' then 'text' else 'event' end from settings)
