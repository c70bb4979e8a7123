"""Which spellings of a number are the same subscriber, and which are nobody."""

import duckdb

from calltide.errors import CalltideError
from calltide.readers.options import ReadOptions
from calltide.readers.vocabulary import NOBODY, WITHHELD

_EXPONENT = r"\d([.,]\d+[Ee]\+?|[Ee]\+)\d{1,3}"
_FILLER = r"([^\pL\pN]|caller|number|numéro|número|nummer|id)*"
_PARAMETERS = {
    # Digits alone, or a word of ASCII, need no tidying.
    "plain": r"\+?[0-9A-Za-z_]+|[A-Za-z][!-~]*",
    "padding": r"^[\s\pZ\pC]+|[\s\pZ\pC]+$",
    "wide": "０１２３４５６７８９＋\u00a0",
    # What spreadsheets and data frames put around digits: ="0712", '0712 and 712.0.
    "wrapped": r"""^(?:="([^"]+)"|'([+0]\d+)|(\d+)\.0)$""",
    # A phone number has at least six digits, so that identifiers such as 1-23 and 12-3 stay apart.
    "phone": r"[(\[]?\+?\pZ?\(?(\d[\pZ\pC\p{Pd}()\[\]]*){6,}|(\+|0\d+ ?/)[\d ./()-]{6,}"
    r"|(1[.-])?\d{3}\.\d{3}\.\d{4}|0\d+(\.\d{2,}){2,}|\d{1,3}(,\d{3}){2,}",
    "trunk": r"^((?:\+|00)\d+\pZ*)\(0\)",
    "exponent": _EXPONENT,
    "withheld": rf"(?i)^(0{{7,}}$|<?(sips?:)?anonymous@|{_FILLER}({'|'.join(WITHHELD)}){_FILLER}$)",
    "nobody": NOBODY,
}

_TIDY = r"""
    with trimmed as (
        select
            spelling,
            regexp_full_match(spelling, $plain) as is_plain,
            case when is_plain then spelling else regexp_replace(
                translate(regexp_replace(nfc_normalize(spelling), $padding, '', 'g'), $wide, '0123456789+ '),
                $wrapped, '\1\2\3'
            ) end as text
        from {spellings}
    ),
    tidied as (
        select
            spelling,
            case
                when is_plain then text
                when regexp_full_match(text, $phone)
                    then regexp_replace(regexp_replace(text, $trunk, '\1'), '[^+0-9]', '', 'g')
                -- An exponent that leaves every digit standing has done no harm.
                when regexp_full_match(text, $exponent)
                    and try_cast(regexp_extract(text, '\d+$') as int) = strpos(upper(text), 'E') - 3
                    then text[1] || text[3:strpos(upper(text), 'E') - 1]
                else text
            end as text
        from trimmed
    )
    select
        spelling,
        if(lower(text) in (select unnest($nobody)) or regexp_matches(text, $withheld), null, text) as number
    from tidied"""

# Pairs of one number spelled with and without its country code, of up to three digits.
_MIXED = r"""
    with international as (
        select number, regexp_replace(number, '^(\+|00)', '') as digits, number ^@ '+' as has_plus
        from canonical_numbers
        where regexp_full_match(number, '(\+|00)[1-9]\d{7,14}|[1-9]\d{10,12}')
    ),
    national_forms as (
        select number, prefix || digits[code_length + 1:] as national
        from international,
            (values ('00', 0), ('', 0), ('', 1), ('', 2), ('', 3), ('0', 1), ('0', 2), ('0', 3))
                as forms(prefix, code_length)
        where length(digits) - code_length >= 8 and (
            has_plus
            or (prefix = '0' and code_length > 1)
            or (prefix = '' and code_length = 1 and regexp_full_match(number, '1([2-9]\d\d){2}\d{4}'))
        )
    )
    select national_forms.number, national
    from national_forms semi join canonical_numbers on canonical_numbers.number = national
    order by all
    limit 1"""


def canonical_numbers(con: duckdb.DuckDBPyConnection, spellings: str, options: ReadOptions) -> str:
    """Makes a temporary table of each `spelling` in `spellings` and its `number`: NULL for nobody."""
    tidy = _TIDY.format(spellings=spellings)
    con.execute(f"create or replace temp table canonical_numbers as {tidy}", _PARAMETERS)
    ((damaged, may_be_mixed),) = con.execute(f"""
        select
            min(number) filter (regexp_full_match(number, '{_EXPONENT}')),
            bool_or(number ^@ '0') or (bool_or(number ^@ '+') and bool_or(number between '1' and ':'))
                or (bool_or(length(number) = 10) and bool_or(length(number) = 11 and number ^@ '1'))
        from canonical_numbers""").fetchall()
    if damaged:
        raise CalltideError(
            f"A spreadsheet has damaged the phone numbers: {damaged} has lost its last digits. "
            "Use the original export, or import its columns into the spreadsheet as text."
        )
    if options.region is not None:
        _internationalise(con, options.region.upper())
    elif may_be_mixed and (mixed := con.execute(_MIXED).fetchall()):
        raise CalltideError(
            f"The same number is spelled both {mixed[0][0]} and {mixed[0][1]}. "
            "Give the country of the national numbers, such as --region GB, to join them."
        )
    return "canonical_numbers"


def _internationalise(con: duckdb.DuckDBPyConnection, region: str) -> None:
    """Rewrites full national numbers with their country code. Extensions and short codes stay as they are."""
    import phonenumbers

    region = {"UK": "GB"}.get(region, region)
    if region not in phonenumbers.SUPPORTED_REGIONS:
        raise CalltideError(f"--region {region!r} is not a country. Give its two letters, such as GB or US.")

    def international(number: str) -> str:
        try:
            parsed = phonenumbers.parse(number, region)
        except phonenumbers.NumberParseException:
            return number
        is_full = (
            phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE
        )
        return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164) if is_full else number

    con.create_function("international_number", international)
    try:
        con.execute(
            "update canonical_numbers set number = international_number(number) "
            r"where regexp_full_match(number, '\d{7,}|\+\d{2,3}0\d{9,}')"
        )
    finally:
        con.remove_function("international_number")
