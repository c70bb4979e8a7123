-- Seconds from a call's start to its end. What is unknown counts as 0.
-- build: inline macro(ring_s, duration_s)
select coalesce(ring_s, 0) + coalesce(duration_s, 0)
