-- How many members of all trees, small ones too, have so many children under each law of the tree model.
-- build: internal table
select law, n_children, sum(n_members)::bigint as n_members
from (select unnest(columns(*)) from (select unnest(forest.offspring) from forests))
group by law, n_children
