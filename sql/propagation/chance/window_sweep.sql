-- One row per window and statistic of propagation_tests, on the same calls, against four shuffled logs.
-- The ratio of relays shows over what time people are active together, and giant_share where trees percolate.
-- build: table
with compared as (
    select
        n_people,
        unnest(
            compare_with_chance(
                lists,
                list_distinct([30, 60, 120, 300, 600, 1200, 2400, 3600, 7200, 14400, rpi_window_s]),
                rpi_min_subscribers,
                4,
                seed
            ),
            recursive := true
        )
    from call_sample, settings
)

select
    window_s,  -- The value tried in place of rpi_window_s.
    statistic,  -- As in propagation_tests.
    observed,  -- Its value in the tested calls.
    expected,  -- Its mean in the shuffled logs.
    observed / nullif(expected, 0) as ratio,  -- Observed over expected: 1 is chance.
    n_people,  -- As in propagation_tests.
    expected_sd  -- Its standard deviation in the shuffled logs.
from compared
order by position, window_s
