-- One row per number in a kept call. Ids follow first appearance, so adding later days changes none.
-- build: internal table, lookup, identifies
with parties as (
    select number_key, min(first_at) as first_at, bool_or(is_logged) as is_logged
    from first_appearances
    group by number_key
)

select
    (row_number() over (order by first_at, number))::integer as subscriber_id,  -- The subscriber.
    number_key,  -- Their entry in numbers.
    is_logged  -- Whether an operator's log or their own phone's log holds them.
from parties
join numbers using (number_key)
