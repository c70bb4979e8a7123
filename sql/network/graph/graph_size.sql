-- One row: the memory limit that the graph needs. It is analysed in one piece, mostly outside DuckDB, and the bytes for
-- each number and tie are from bench/network_scale.py.
-- build: inline
select 350 * n_numbers + 220 * n_ties as needed_bytes, needed_bytes <= getvariable('memory') as fits
from (select count(*) as n_numbers from subscribers), (select count(*) as n_ties from ties)
