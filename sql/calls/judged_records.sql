-- The rows that could be read, each with what, if anything, makes it no call between two people.
-- build: inline per day
select
    records.*,
    case
        when if(is_text, 'calls', 'texts') = (select kinds from settings) then 'left out by the kinds setting'
        when caller_key is null or callee_key is null then 'no caller or callee'
        when caller_key = callee_key then 'call to oneself'
        when day in (from unset_days) then 'unset clock'
        when day < (select first_day from settings) or day > (select last_day from settings)
            then 'outside first_day and last_day'
    end as fault
from records
where reason is null
