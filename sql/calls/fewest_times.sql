-- So many different times tell a clock's tick from chance.
-- build: inline macro()
select 20
