-- Likely machines and telesales numbers, among fully logged subscribers who made at least 50 calls. Leads, not proof.
-- Telesales call many numbers, each only a few times, and are hardly called. A machine calls like clockwork, or calls few
-- numbers and is hardly called. That last rule is off where most callers are hardly called, as in a log of outgoing calls.
-- build: table
with judged as (
    select caller_profiles.*, number, caller_class, exponent
    from caller_profiles
    join subscribers using (subscriber_id)
    left join caller_classes using (subscriber_id)
    where is_fully_logged and n_outgoing >= 50
),

signs as (
    select
        *,
        outgoing_share >= 0.9 as is_hardly_called,
        out_degree >= 50 and n_outgoing <= 3 * out_degree and diversity >= 0.95 as calls_many,
        out_degree ** coalesce(diversity, 1) <= 3 as calls_few,  -- The exponential of the entropy.
        n_gaps >= 40 and (burstiness <= -0.5 or steady_share >= 0.6) as is_clockwork,
        (select median(outgoing_share) < 0.8 from judged) as most_are_called
    from judged
),

leads as (
    select
        *,
        case
            when calls_many and is_hardly_called then 'telesales'
            when is_clockwork or (calls_few and outgoing_share >= 0.95 and most_are_called) then 'machine'
        end as kind,
        list_filter([
            case when calls_many then format('made {:,} calls to {:,} different numbers', n_outgoing, out_degree) end,
            case
                when out_degree = 1 then format('made all {:,} calls to one number', n_outgoing)
                when calls_few then format('made most of {:,} calls to three numbers or fewer', n_outgoing)
            end,
            case
                when n_incoming = 0 then 'was never called'
                when is_hardly_called then format('only {:.1f}% of its calls were incoming', 100 - 100 * outgoing_share)
            end,
            case when is_clockwork then 'calls at steady intervals' end,
            case when caller_class = 'power_law' then format('has power-law gaps (exponent {:.1f})', exponent) end
        ], lambda sign: sign is not null) as evidence
    from signs
)

select
    row_number() over (order by len(evidence) desc, n_outgoing desc, number) as rank,  -- 1 has the most signs and, of those, the most calls.
    subscriber_id,  -- The caller.
    number,  -- Their number.
    kind,  -- machine or telesales.
    array_to_string(evidence, '; ') as reason,  -- The signs, in words.
    len(evidence) as n_signs,  -- How many there are.
    n_outgoing,  -- Calls made.
    outgoing_share,  -- The share of their calls that they made.
    out_degree,  -- Different numbers called.
    diversity,  -- Entropy of callees over ln out_degree. NULL for a single callee.
    burstiness,  -- -1 for clockwork, 0 for Poisson calls, towards 1 for bursts.
    caller_class  -- The law of their gaps. NULL with fewer than min_gaps gaps.
from leads
where kind is not null
order by rank
