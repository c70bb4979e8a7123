-- The run lengths of each subscriber with enough gaps, at each threshold of the study.
-- build: internal table per subscriber
select
    subscriber_id,  -- Whose runs they are.
    count_runs(
        gaps,
        day_sizes,
        active_days - len(day_sizes),
        list_transform(thresholds, lambda threshold, i: threshold * if(scales[i] = 'scaled', mean_gap_s, 1))
    ) as runs  -- Parallel lists, with an entry per threshold, kind of run and length.
from gap_lists
join caller_profiles using (subscriber_id)
cross join study_thresholds
