-- One row per day, with RPIs that no later call can change: services are judged by their average so far.
-- build: inline per day
select day, forest from forests anti join revised_forests using (day)
union all
select day, forest from revised_forests
