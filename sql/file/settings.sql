-- One row: the settings that these results were computed with.
-- build: table, loaded
select * from given_settings
