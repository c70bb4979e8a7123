-- Whether an amount is one of the fewest that make up 80% of a total, given their running sum from the largest.
-- build: inline macro(amount, running_sum, total)
select 5 * (running_sum - amount) < 4 * total
