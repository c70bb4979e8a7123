-- One row per subscriber: the longest gap within their bursts.
-- build: internal view per subscriber
select
    subscribers.subscriber_id as subscriber_id,  -- Whose threshold it is.
    coalesce(threshold_s, (select burst_gap_s from settings)) as threshold_s  -- burst_gap_s or, where burst_q is set, so many of their mean gaps.
from subscribers
left join internal.scaled_thresholds using (subscriber_id)
