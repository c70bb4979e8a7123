-- One row per link from a call to the previous call of one of its two people, in either role, on the same day.
--
-- A call follows an earlier one if these links lead back to it and it starts at most rpi_window_s after that
-- one ends. The links do not depend on the window, so one set serves any window and any list of services.
--
-- Each call has two sides, numbered from 0 within the day: the caller's is even and the callee's is odd. The
-- person and the side share one integer, which sorts much faster than two.
-- build: inline per day
with sides as (
    select day, (caller_id::bigint << 32) + 2 * place_in_day(call_id, day) as person_side from calls
    union all
    select day, (callee_id::bigint << 32) + 2 * place_in_day(call_id, day) + 1 from calls
),

neighbours as (
    select day, person_side, lag(person_side) over (partition by day order by person_side) as previous
    from sides
)

select
    day,
    (person_side & 4294967295)::integer as side,
    (previous & 4294967295)::integer as previous_side
from neighbours
where previous >> 32 = person_side >> 32
