-- A standard deviation over n, not n - 1, from exact sums of thousandths, so that the order of its terms does not count.
-- build: inline macro(x)
select sqrt(count(x) * sum((x * 1000)::bigint::hugeint * (x * 1000)::bigint) - sum((x * 1000)::bigint) * sum((x * 1000)::bigint))
    / nullif(1000 * count(x), 0)
