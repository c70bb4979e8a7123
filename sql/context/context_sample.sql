-- One row: the subscribers whom the context model's shared terms are learnt from. They are taken at random, up to
-- about 100,000 calls, of which each gives at most 3,000.
-- build: inline, cached
with chosen as (
    select *, md5(seed || number) as lot
    from context_people, settings
    qualify sum(least(n_calls, 3000)) over (order by lot, number) <= 100000
),

made as (from sendings semi join chosen using (subscriber_id)),

taken as (from incoming semi join chosen using (subscriber_id))

select list({tick_s: tick_s, calls: calls} order by lot, number) as people
from context_calls('made', 'taken')
join chosen using (subscriber_id)
