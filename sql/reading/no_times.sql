-- Stands in for instants.sql where no column has the role.
select *, null::timestamp as this_wall, null::timestamp as this_instant, null::varchar as this_text
from previous
