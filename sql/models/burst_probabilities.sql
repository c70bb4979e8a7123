-- One row per outgoing call of each subscriber with a likelihood fit: how likely it is to be in a burst,
-- given all of that day's gaps. A burst is a run of burst-state gaps and the calls at both ends of each.
-- A message to several people stands once.
-- build: table per subscriber, bulky
with daily as (
    select subscriber_id, day, list(call_id) as call_ids
    from sendings
    semi join gap_pieces using (subscriber_id)
    where (select list_contains(models, 'likelihood') from settings)
    group by subscriber_id, day
),

gathered as (
    select
        subscriber_id,
        list_sort(flatten(list(call_ids))) as call_ids,
        list_sort(list((day, len(call_ids) - 1))) as days
    from daily
    group by subscriber_id
),

inferred as (
    select
        subscriber_id,
        call_ids,
        burst_chances(gaps, list_transform(days, lambda day: day[2]), tick_s) as chances
    from gathered
    join gap_lists using (subscriber_id)
)

select
    subscriber_id,  -- Who made the call.
    unnest(call_ids) as call_id,  -- The call.
    unnest(chances.p_burst) as p_burst,  -- The probability that it is in a burst; NULL where the fit has a reason.
    unnest(chances.p_burst_gap) as p_burst_gap  -- The probability that the gap before it is a burst gap; 0 for a day's first call.
from inferred
