-- One row per number that made or took a kept call.
-- build: table, lookup
select
    subscriber_id,  -- Counts from 1, in order of first appearance.
    number,  -- The number or other identifier, as text.
    is_logged as is_fully_logged  -- Whether all their outgoing calls are logged. In phone logs, only the owners' are.
from subscriber_keys
join numbers using (number_key)
order by subscriber_id
