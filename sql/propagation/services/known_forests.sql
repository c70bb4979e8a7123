-- One row per day, with RPIs that no later call can change: services are judged by their average so far.
-- build: inline per day
select day, forest from forests where forest_as_known is null
union all
select day, forest_as_known from forests where forest_as_known is not null
