-- How many members of all trees, small ones too, have so many children under each law of the tree model.
-- build: internal table
with counts as (
    select unnest(columns(*))
    from (select unnest(summary[1].offspring) from forests where is_final and summary is not null)
)

select law, n_children, sum(n_members)::bigint as n_members
from counts
group by law, n_children
