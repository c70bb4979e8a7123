-- Gives each row what words.sql found for its `words`. An enum looks them up without a join, and a join under all
-- the other rules would take DuckDB seconds to plan.
select * exclude (words), unnest($meanings[enum_code(try_cast(words as enum $known_words)) + 1])
from previous
