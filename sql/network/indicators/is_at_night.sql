-- Whether a local time is from 19:00 up to 07:00.
-- build: inline macro(local_time)
select local_time::time >= time '19:00' or local_time::time < time '07:00'
