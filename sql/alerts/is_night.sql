-- Whether a time is in the five hours before a day starts or the three after: 23:00 to 07:00 by default.
-- build: inline macro(local_time)
select (hour(local_time) - (select day_start_hour from settings) + 29) % 24 < 8
