"""Which spellings of a number are the same subscriber, and which are nobody."""

import duckdb

from calltide.errors import CalltideError
from calltide.readers.options import ReadOptions
from calltide.readers.vocabulary import NOBODY

_EXPONENT = r"\d([.,]\d+)?[Ee]\+\d{1,3}"
_PARAMETERS = {
    # Digits alone, or a word of ASCII, need no tidying.
    "plain": r"\+?[0-9A-Za-z_]+|[A-Za-z][!-~]*",
    "padding": r"^[\s\pZ\pC]+|[\s\pZ\pC]+$",
    "wide": "０１２３４５６７８９＋",
    # What spreadsheets and data frames put around digits: ="0712", '0712 and 712.0.
    "wrapped": r"""^(?:="([^"]+)"|'([+0]\d+)|(\d+)\.0)$""",
    # A phone number has at least six digits, so that identifiers such as 1-23 and 12-3 stay apart.
    "phone": r"\(?\+?\pZ?\(?(\d[\pZ\pC\p{Pd}()]*){6,}|(\+|0\d+ ?/)[\d ./()-]{6,}"
    r"|\d{3}\.\d{3}\.\d{4}|0\d(\.\d\d){4}|\d{1,3}(,\d{3}){2,}",
    "trunk": r"^((?:\+|00)\d+\pZ*)\(0\)",
    "exponent": _EXPONENT,
    "withheld": r"(?i)^(0{7,}$|<?(sips?:)?anonymous@|[<(\[](unknown|anonymous|private)[>)\]]$)",
    "nobody": NOBODY,
}

_TIDY = r"""
    with trimmed as (
        select
            spelling,
            regexp_full_match(spelling, $plain) as is_plain,
            case when is_plain then spelling else regexp_replace(
                translate(regexp_replace(nfc_normalize(spelling), $padding, '', 'g'), $wide, '0123456789+'),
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
                    and try_cast(split_part(text, '+', 2) as int) = strpos(upper(text), 'E') - 3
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
        where length(digits) - code_length >= 8 and (has_plus or (prefix = '0' and code_length > 1))
    )
    select national_forms.number, national
    from national_forms semi join canonical_numbers on canonical_numbers.number = national
    order by all
    limit 1"""


def canonical_numbers(con: duckdb.DuckDBPyConnection, spellings: str, options: ReadOptions) -> str:
    """Makes a temporary table of each `spelling` in `spellings` and its `number`: NULL for nobody."""
    tidy = _TIDY.format(spellings=spellings)
    con.execute(f"create or replace temp table canonical_numbers as {tidy}", _PARAMETERS)
    ((damaged, n_plus, n_zero, n_plain),) = con.execute(
        """select
            min(number) filter (regexp_full_match(number, ?)),
            count(*) filter (number ^@ '+'),
            count(*) filter (number ^@ '0'),
            count(*) filter (number between '1' and ':')
        from canonical_numbers""",
        [_EXPONENT],
    ).fetchall()
    if damaged:
        raise CalltideError(
            f"A spreadsheet has damaged the phone numbers: {damaged} has lost its last digits. "
            "Use the original export, or import its columns into the spreadsheet as text."
        )
    if options.region is not None:
        _internationalise(con, options.region.upper())
    elif (n_zero or (n_plus and n_plain)) and (mixed := con.execute(_MIXED).fetchall()):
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
            r"where regexp_full_match(number, '\d{7,}')"
        )
    finally:
        con.remove_function("international_number")
