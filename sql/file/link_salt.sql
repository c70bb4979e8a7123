-- One row: a random text that the file keeps for life. The report's addresses name a person by a hash with it.
-- build: internal table, loaded, always
select uuid()::varchar as salt  -- The text.
