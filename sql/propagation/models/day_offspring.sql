-- How many members of a day's trees, small ones too, have so many children under each law of the tree model.
-- build: internal table per day
select day, unnest(count_offspring(call_lists, links), recursive := true)
from linked_days
