-- Puts a time on two clocks: `instant`, in UTC where the zone is known, and `local`. A time that states no offset is
-- written in `$written_zone`, if there is one. In the repeated autumn hour it is taken as the later of the two.
with walls as (
    select
        *,
        coalesce(_usual, _spelled) as this_wall,
        coalesce(if(_usual is null, _spelled_ahead_s, _usual_ahead_s), if($is_utc and coalesce(_clock.zone, '') = '', 0, null))
            as this_ahead_s
    from previous
),

instants as (
    select
        *,
        case
            when this_ahead_s is not null then make_timestamp(epoch_us(this_wall) - this_ahead_s * 1000000)
            when $written_zone is null then this_wall
            else make_timestamp(epoch_us(timezone($written_zone::varchar, this_wall)))
        end as this_instant
    from walls
)

select
    *,
    if($zone is null, this_wall, timezone($zone::varchar, make_timestamptz(epoch_us(this_instant)))) as this_local
from instants
