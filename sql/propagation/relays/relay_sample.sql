-- One row: a large log's relays are counted on one in so many of each person's days. Adding a day seldom changes it.
-- build: internal table
select (2 ** greatest(ceil(log2(greatest(sum(n_calls), 1) / coalesce(any_value(null_sample_calls), 2 ** 20))), 0))::integer as one_in
from days, settings
