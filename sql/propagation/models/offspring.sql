-- How many members of all trees, small ones too, have so many children under each law of the tree model.
-- build: internal table
select law, law_children as n_children, sum(n_members)::bigint as n_members
from forests
where is_final and law is not null
group by law, law_children
