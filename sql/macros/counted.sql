-- A count with its noun: 1 day, 2,000 days.
-- build: inline macro(n, word)
select format('{:,} {}', n::bigint, case when n = 1 then word when word = 'person' then 'people' else word || 's' end)
