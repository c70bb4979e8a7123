-- In a phone's log, a message to a group becomes a row for each recipient. ~ or a space joins their numbers.
-- One that came from a group does not say who sent it.
with members as (
    select
        *,
        case when contains(second_id, '~') or contains(second_id, ' ') then case
            when regexp_full_match(second_id, '[+(\d][\d ()-]+(~[+(\d][\d ()-]+)+') then string_split(second_id, '~')
            when regexp_full_match(second_id, '\+?\d{7,}( +\+?\d{7,})+') then regexp_split_to_array(second_id, ' +')
        end end as _members
    from previous
)

select
    * exclude (second_id, part),
    unnest(case when _members is null then [second_id] when is_outgoing then _members else [null] end) as second_id,
    unnest(if(_members is not null and is_outgoing, range(length(_members)), [0])) as part
from members
