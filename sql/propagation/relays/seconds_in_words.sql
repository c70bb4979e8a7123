-- An edge of lag_ranges as a sentence quotes it.
-- build: inline macro(seconds)
select if(seconds < 60, counted(seconds, 'second'), counted(seconds // 60, 'minute'))
