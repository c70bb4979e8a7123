-- One row per number of people that a leader reached in a day, beside the fitted discrete log-normal (DGX) law.
-- build: table
with seen as (
    select n_reached, count(*) as n_days, count(distinct subscriber_id) as n_people
    from leader_days
    group by n_reached
)

select
    n_reached,  -- The leader's children in the RPIs that they led that day.
    n_days as observed,  -- How often that happened.
    n_runs * dgx.probabilities[n_reached - fewest + 1] as expected,  -- How often the law expects it.
    n_people  -- Distinct leaders.
from seen, leader_fit
where n_reached >= fewest
order by n_reached
