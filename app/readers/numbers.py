"""Which spellings of a number are the same subscriber, and which are nobody."""

from contextlib import suppress

from calltide.database.session import Connection
from calltide.errors import CalltideError
from calltide.readers import rules
from calltide.readers.options import ReadOptions


def canonical_numbers(con: Connection, spellings: str, options: ReadOptions) -> str:
    """Makes a temporary table of each `spelling` in `spellings` and its `number`: NULL for nobody."""
    rows, as_written = "from canonical_numbers", (options.region or "").lower() == "none"
    tidy = rules.apply(f"from {spellings}", "numbers", as_written=as_written)
    con.execute(f"create or replace temp table canonical_numbers as {tidy}")
    if as_written:
        return "canonical_numbers"
    damaged, may_be_mixed = con.execute(rules.apply(rows, "number_doubts")).fetchall()[0]
    if damaged:
        raise CalltideError(
            f"A spreadsheet has damaged the phone numbers: {damaged} has lost its last digits. "
            "Use the original export, or import its columns into the spreadsheet as text."
        )
    if options.region is not None:
        _internationalise(con, options.region.upper())
    elif may_be_mixed and (mixed := con.execute(rules.apply(rows, "mixed_numbers")).fetchall()):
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
        found = number
        with suppress(phonenumbers.NumberParseException):
            parsed = phonenumbers.parse(number, region)
            if (
                phonenumbers.is_possible_number_with_reason(parsed)
                == phonenumbers.ValidationResult.IS_POSSIBLE
            ):
                found = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
            # A country code without its plus may also pass for the start of a national number.
            is_open = len(number) > 11 or number.startswith(code) or not phonenumbers.is_valid_number(parsed)
            if (
                is_open
                and len(number) > 10
                and phonenumbers.is_valid_number(abroad := phonenumbers.parse(f"+{number}"))
            ):
                found = phonenumbers.format_number(abroad, phonenumbers.PhoneNumberFormat.E164)
        return found

    con.create_function("international_number", international)
    try:
        con.execute(
            "update canonical_numbers set number = international_number(number) "
            r"where regexp_full_match(number, '\d{7,}|\+\d{2,3}0\d{9,}')"
        )
    finally:
        con.remove_function("international_number")
