-- All the dates in a column that are spelled in figures, for date_orders.sql.
select distinct regexp_extract(coalesce(start_cell::varchar, ''), '\d+[-/.] ?\d+[-/.] ?\d+') as date
from previous
