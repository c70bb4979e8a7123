-- One row per text in `$samples`, a JSON array of arrays. It goes under the names that the rules for times and words take.
with samples as (
    select unnest(lists) as texts, generate_subscripts(lists, 1) - 1 as sample
    from (select $samples::json::varchar[][] as lists)
)

select sample, generate_subscripts(texts, 1) as place, unnest(texts) as text, text as _stray, text as words
from samples
