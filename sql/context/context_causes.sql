-- One row per cause of burstiness: its share of how much better the context model foresees gaps than steady calling does.
-- The ordinary causes have first claim: rhythm, and then hanging up. Self-excitation has what it adds to those, and the
-- others what only they explain. A cause gets nothing unless the model is clearly worse without it.
-- build: table
with judged as (
    select
        term,
        n_people,
        case when credit_low is null then 'untested' when credit_low > 0 then 'shown' else 'not_shown' end as verdict,
        credit
    from context_gains
    where comparison = 'left_out' and term not in ('all', 'history')
),

claims as (
    select term, n_people, verdict, greatest(coalesce(first_claim, credit), 0)::decimal(18, 5) as claim
    from judged
    left join (
        select term, credit as first_claim from context_gains where terms in ('only rhythm', 'rhythm and duration')
    ) using (term)
),

-- An ordinary cause that the model can do without had only stood in for self-excitation.
granted as (
    select *, case
        when verdict != 'shown' then 0
        when term = 'self_excitation'
            then claim + sum(if(verdict != 'shown' and term in ('rhythm', 'duration'), claim, 0)) over ()
        else claim
    end as credit
    from claims
)

select
    term as cause,  -- rhythm, duration, self_excitation, redial, incoming or callee.
    credit / nullif(sum(credit) over (), 0) as share,  -- NULL if nothing improves on steady calling.
    verdict,  -- shown or not_shown, by the 95% interval of its credit when left out. untested with only one person.
    n_people  -- Subscribers in the sample.
from granted
order by credit desc, term
