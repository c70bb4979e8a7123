-- The chance that a relay at each range of lags was prompted: the share of calls after that the calls before leave
-- unexplained. No rows unless the verdict is relayed. It is rounded, so that adding a day seldom changes it.
-- build: internal table
select to_s, (1 - relay_lags.n_before / relay_lags.n_after)::decimal(3, 2) as chance
from relay_lags, propagation_verdict
where verdict = 'relayed' and to_s <= within_s and relay_lags.n_after > relay_lags.n_before
