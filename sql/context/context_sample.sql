-- One row: the subscribers whom the context model's shared terms are learnt from. They are taken at random, up to
-- about 100,000 calls, of which each gives at most 3,000.
-- build: inline, cached
with chosen as materialized (
    select context_people.*
    from context_people, settings
    qualify sum(least(n_calls, 3000)) over (order by md5(seed || number), number) <= 100000
),

made as not materialized (from sendings),

taken as not materialized (from incoming)

select list(record order by md5(seed || number), number) as people
from context_calls('chosen', 'made', 'taken'), settings
