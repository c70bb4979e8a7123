-- One row per text in `$samples`, a JSON array of arrays. An empty sample has one that is NULL.
-- It goes under the names that the rules for times and words take.
with samples as (
    select unnest(list_transform(lists, lambda texts: if(texts = [], [null], texts))) as texts, generate_subscripts(lists, 1) - 1 as sample
    from (select $samples::json::varchar[][] as lists)
)

select sample, generate_subscripts(texts, 1) as place, unnest(texts) as text, text as _stray, text as words
from samples
