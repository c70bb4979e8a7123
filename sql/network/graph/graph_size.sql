-- One row: the memory limit that the graph needs. It is analysed in one piece, mostly outside DuckDB, and the bytes for
-- each number and tie are from bench/network_scale.py.
-- build: inline
select
    450 * n_numbers + 200 * n_ties as graph_bytes,
    graph_bytes + least(graph_bytes, 400000000) as needed_bytes,  -- With the libraries', which a small graph is spared.
    needed_bytes <= getvariable('memory') as fits
from (select count(*) as n_numbers from subscribers), (select count(*) as n_ties from ties)
