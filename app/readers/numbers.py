"""Which spellings of a number are the same subscriber, and which are nobody."""

from contextlib import suppress

from calltide.database.session import Connection
from calltide.errors import CalltideError
from calltide.readers import rules
from calltide.readers.options import ReadOptions

_EXPONENT = r"\d([.,]\d+[Ee]\+?|[Ee]\+)\d{1,3}"


def canonical_numbers(con: Connection, spellings: str, options: ReadOptions) -> str:
    """Makes a temporary table of each `spelling` in `spellings` and its `number`: NULL for nobody."""
    as_written = (options.region or "").lower() == "none"
    tidy = rules.apply(f"from {spellings}", "numbers", exponent=_EXPONENT, as_written=as_written)
    con.execute(f"create or replace temp table canonical_numbers as {tidy}")
    if as_written:
        return "canonical_numbers"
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
    elif may_be_mixed and (
        mixed := con.execute(rules.apply("from canonical_numbers", "mixed_numbers")).fetchall()
    ):
        raise CalltideError(
            f"The same number is spelled both {mixed[0][0]} and {mixed[0][1]}. "
            "Give the country of the national numbers, such as --region GB, to join them. "
            "If they are two identifiers and no phone numbers, give --region none."
        )
    return "canonical_numbers"


def _internationalise(con: Connection, region: str) -> None:
    """Rewrites full national numbers with their country code. Extensions and short codes stay as they are."""
    import phonenumbers

    region = {"UK": "GB"}.get(region, region)
    if region not in phonenumbers.SUPPORTED_REGIONS:
        raise CalltideError(
            f"--region {region!r} is not a country. Give its two letters, such as GB, or none."
        )
    code = str(phonenumbers.country_code_for_region(region))

    def international(number: str) -> str:
        try:
            parsed = phonenumbers.parse(number, region)
            # A country code without its plus may also pass for the start of a national number.
            if number[0] not in "+0" and not phonenumbers.is_valid_number(parsed) or number.startswith(code):
                with suppress(phonenumbers.NumberParseException):
                    abroad = phonenumbers.parse(f"+{number}")
                    parsed = abroad if len(number) > 10 and phonenumbers.is_valid_number(abroad) else parsed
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
