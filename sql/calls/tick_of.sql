-- The tick, in microseconds, of the clock that gave these distinct times, in local time or in UTC. An aggregate.
-- build: inline macro(started_at, instant)
select greatest(common_step(epoch_us(started_at)), common_step(epoch_us(instant)))
