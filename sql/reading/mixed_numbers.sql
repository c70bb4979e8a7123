-- One number that is spelled both with and without its country code, of up to three digits.
with international as (
    select number, regexp_replace(number, '^(\+|00)', '') as digits, number ^@ '+' as has_plus
    from previous
    where regexp_full_match(number, '(\+|00)[1-9]\d{7,14}|[1-9]\d{10,12}')
),

national_forms as (
    select number, prefix || digits[code_length + 1:] as national
    from international,
        (values ('00', 0), ('', 0), ('', 1), ('', 2), ('', 3), ('0', 1), ('0', 2), ('0', 3)) as forms(prefix, code_length)
    where length(digits) - code_length >= 8 and (
        has_plus
        or (prefix = '0' and code_length > 1)
        or (prefix = '' and code_length = 1 and regexp_full_match(number, '1([2-9]\d\d){2}\d{4}'))
    )
)

select national_forms.number, national
from national_forms
semi join previous on previous.number = national
order by all
limit 1
