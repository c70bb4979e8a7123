-- One row per subscriber: how much they call, whom, and how evenly.
-- For a number that is not fully logged, the figures cover only the calls that the log happens to hold.
-- build: table per subscriber
with contacts as (
    select subscriber_id, count(*) as n_calls
    from outgoing
    group by subscriber_id, callee_id
),

made as (
    select
        subscriber_id,
        sum(n_calls)::bigint as n_made,
        count(*) as n_callees,
        ln(n_made) - stable_sum(n_calls * ln(n_calls)) / n_made as entropy
    from contacts
    group by subscriber_id
),

copied as (
    select subscriber_id, count(*) as n_copies
    from message_copies
    group by subscriber_id
),

taken as (
    select subscriber_id, count(*) as n_taken
    from incoming
    group by subscriber_id
)

select
    subscriber_id,  -- Who is described.
    coalesce(n_made, 0) as n_outgoing,  -- Calls made.
    coalesce(n_taken, 0) as n_incoming,  -- Calls taken.
    n_outgoing - coalesce(n_copies, 0) - coalesce(gap_moments.n_gaps, 0) as active_days,  -- Days on which they made a call.
    n_outgoing / nullif(n_outgoing + n_incoming, 0) as outgoing_share,  -- The share of their calls that they made.
    coalesce(n_callees, 0) as out_degree,  -- Different numbers called.
    if(n_callees > 1, least(entropy / ln(n_callees), 1), null) as diversity,  -- Entropy of callees over ln out_degree: 1 if all are called equally often, near 0 if one gets nearly every call. NULL for fewer than two.
    coalesce(gap_moments.n_gaps, 0) as n_gaps,  -- Gaps between their calls, within days.
    mean_s as mean_gap_s,  -- The mean gap, in seconds.
    if(gap_moments.n_gaps > 1, (deviation_s - mean_s) / nullif(deviation_s + mean_s, 0), null) as burstiness,  -- (deviation - mean) / (deviation + mean) of the gaps: -1 for clockwork, 0 for Poisson calls, towards 1 for bursts. NULL without two gaps, or if all are zero.
    correlation as memory,  -- Correlation of each gap with the next on the same day. NULL without three such pairs, or if they do not vary.
    n_steady / nullif(n_pairs, 0) as steady_share  -- The share of such pairs whose gaps are positive and within 5% of each other.
from subscribers
left join made using (subscriber_id)
left join copied using (subscriber_id)
left join taken using (subscriber_id)
left join gap_moments using (subscriber_id)
