-- Stands in for meanings.sql where no column holds a direction, a kind or a status.
select
    *, null::boolean as is_outgoing, false as says_text, false as says_neither, false as says_unanswered,
    false as says_unpicked, false as says_menu, false as says_state
from previous
