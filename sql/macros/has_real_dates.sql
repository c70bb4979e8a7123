-- False where the log's times count from a study's start or lack the year, so that its dates and weekdays are made up.
-- build: macro()
select not exists (from readings where (item = 'clock' and read_as = 'relative') or item = 'unknown in dates')
