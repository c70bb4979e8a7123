-- Gives each row what words.sql found for its `words`. An enum looks them up without a join, and a join under all
-- the other rules would take DuckDB seconds to plan.
with looked_up as (
    select *, enum_code(try_cast(words as enum $known_words)) + 1 as _place from previous
)

select
    *,
    ($is_outgoing::boolean[])[_place] as is_outgoing,
    ($says_text::boolean[])[_place] as says_text,
    ($says_neither::boolean[])[_place] as says_neither,
    ($says_unanswered::boolean[])[_place] as says_unanswered,
    ($says_unpicked::boolean[])[_place] as says_unpicked,
    ($says_menu::boolean[])[_place] as says_menu,
    ($says_state::boolean[])[_place] as says_state
from looked_up
