-- The rows of each day, by which days are cut into ranges of equal work.
-- build: inline per day, weights
select day as key, count(*) as weight
from stored_records
where day is not null
group by day
