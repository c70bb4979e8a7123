-- Stands in for spelled_times.sql where the times are typed, which spares DuckDB the planning of that grammar.
select *, null::timestamp as _spelled, null::bigint as _spelled_ahead_s, {'zone': ''} as _clock, false as this_has_unclear_order
from previous
