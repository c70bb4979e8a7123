-- A number whose last digits a spreadsheet has dropped, and whether mixed_numbers.sql can find anything.
select
    min(number) filter (regexp_full_match(number, $exponent)) as damaged,
    bool_or(number ^@ '0')
        or (bool_or(number ^@ '+') and bool_or(number between '1' and ':'))
        or (bool_or(length(number) = 10) and bool_or(length(number) = 11 and number ^@ '1')) as may_be_mixed
from previous
