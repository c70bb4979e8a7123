-- One row per outgoing call of each subscriber with a likelihood fit: how likely it is to be in a burst,
-- given all of that day's gaps. A burst is a run of burst-state gaps and the calls at both ends of each.
-- A message to several people stands once.
-- build: view
with made as (
    select subscriber_id, call_id, count(*) over (partition by subscriber_id, day) > 1 as has_gap
    from sendings
    semi join internal.burst_chance_lists using (subscriber_id)
),

placed as (
    select *, has_gap::integer * row_number() over (partition by subscriber_id, has_gap order by call_id) as place
    from made
),

-- Place 0 stands for a day's only call, which is in no burst.
chances as (
    select
        subscriber_id,
        generate_subscripts(p_burst, 1) as place,
        unnest(p_burst) as p_burst,
        unnest(p_burst_gap) as p_burst_gap
    from internal.burst_chance_lists
    union all
    select subscriber_id, 0, 0, 0 from internal.burst_chance_lists where p_burst is not null
)

select
    placed.subscriber_id as subscriber_id,  -- Who made the call.
    call_id as call_id,  -- The call.
    p_burst / 1000 as p_burst,  -- The probability that it is in a burst; NULL where the fit has a reason.
    p_burst_gap / 1000 as p_burst_gap  -- The probability that the gap before it is a burst gap; 0 for a day's first call.
from placed
left join chances using (subscriber_id, place)
