-- The attributes that could name someone, which a pseudonymised file leaves out. It goes by their names, by values
-- that look like addresses or account numbers, and by categories that are too many or mostly one person's.
-- build: inline, loaded
with each_value as (
    select attribute, kind, value, count(*) as n_people
    from offered_attributes
    where value is not null
    group by all
),

judged as (
    select
        attribute,
        lower(regexp_replace(attribute, '[^\pL\pN]|(\p{Ll})(\p{Lu})', '\1 \2', 'g')) as words,
        bool_or(contains(value, '@') or (kind <> 'date' and regexp_matches(value, '(^|[^.\d])(\d[ ()-]*){7}'))) as has_identifier,
        kind = 'category' and (count(*) > 200 or count(*) filter (n_people = 1) * 2 > sum(n_people)) as is_personal
    from each_value
    group by attribute, kind
)

select attribute
from judged
where has_identifier or is_personal
    or regexp_matches(words, 'address|street|birth|passport|msisdn|imei|imsi|iccid|iban|post ?code|latitude|longitude')
    or regexp_matches(words, '\b(dob|ssn|zip|lat|lon|lng)\b|\b(customer|account|user|client|subscriber) ?(id|no|number)\b|^id$')
    or (regexp_matches(words, 'name') and not regexp_matches(words, 'tariff|plan|product|group|cohort|segment|region'))
