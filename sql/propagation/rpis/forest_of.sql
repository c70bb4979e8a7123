-- A day's RPIs under the build's settings, less the calls of the numbers left out.
-- build: inline macro(call_lists, links, left_out)
select grow_forest(
    call_lists, links, left_out, (select rpi_window_s from settings), (select rpi_min_subscribers from settings)
)
