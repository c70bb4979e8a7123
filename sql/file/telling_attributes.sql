-- The attributes that could name someone, which a pseudonymised file leaves out. It goes by their names; by values
-- that look like addresses or account numbers, or are numbers in the log; and by categories that are too many or mostly
-- one person's. Counts that start under 100 are not taken for a log's short ids.
-- build: inline, loaded
with each_value as (
    select
        attribute, kind, value,
        count(*) as n_people,
        count(*) filter (pseudonym(value, secret) = number) as n_own,
        pseudonym(value, any_value(secret)) in (select number from numbers) as is_in_log
    from offered_attributes, given
    where value is not null
    group by attribute, kind, value
),

judged as (
    select
        attribute,
        lower(regexp_replace(attribute, '[^\pL\pN]|(\p{Ll})(\p{Lu})', '\1 \2', 'g')) as words,
        bool_or(contains(value, '@') or case kind
            when 'number' then regexp_matches(value, '^\D?\d{7}')
            when 'category' then regexp_matches(value, '(\d[ ()./-]*){7}')
        end) as has_identifier,
        sum(n_own) * 2 > sum(n_people)
            or (count(*) filter (is_in_log) * 2 > count(*) and (min(try_cast(value as double)) < 100) is not true) as has_parties,
        kind = 'category' and (count(*) > 200 or count(*) filter (n_people = 1) * 2 > sum(n_people)) as is_personal
    from each_value
    group by attribute, kind
)

select attribute
from judged
where has_identifier or has_parties or is_personal
    or regexp_matches(words, 'address|street|birth|passport|msisdn|imei|imsi|iccid|iban|post ?code|latitude|longitude')
    or regexp_matches(words, '\b(dob|ssn|zip|lat|lon|lng)\b|\b(customer|account|user|client|subscriber) ?(id|no|number)\b|^id$')
    or (regexp_matches(words, 'name') and not regexp_matches(words, 'tariff|plan|product|group|cohort|segment|region'))
