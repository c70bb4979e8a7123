"""How long a call was, in any usual spelling."""

import math
import re
import unicodedata
from collections.abc import Iterable
from statistics import median

from calltide.errors import CalltideError
from calltide.readers.vocabulary import BLANK, UNITS

_CLOCK = re.compile(r"(?:(\d+) days?,? )?(-?)(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d+)?)")
_AMOUNT = re.compile(r"(\d[\d.,]*) ?([a-z]+),? ?")
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"-?\d{{1,3}}([ '{other}]\d{{3}})+([{mark}]\d*)?") for mark, other in (".,", ",.")
}


def decimal_mark(values: Iterable[str]) -> str | None:
    """The mark that the values prove, if they prove one."""
    proofs = [re.fullmatch(r"[\d., ]*([.,])(\d\d?|\d{4,})", _tidy(value)) for value in values]
    marks = {proof[1] for proof in proofs if proof}
    return marks.pop() if len(marks) == 1 else None


def typical(values: Iterable[str]) -> float:
    """The median of the bare numbers above zero, or 1 if there are none."""
    numbers = [float(value.replace(",", ".")) for value in values if re.fullmatch(r"\d+([.,]\d+)?", value)]
    return median([number for number in numbers if number] or [1])


def parse_duration(text: str, unit: float, mark: str | None) -> float | None:
    """Seconds; None for a blank, and NaN for what cannot be read. A bare number counts in `unit`."""
    text = _tidy(text)
    if text in BLANK:
        return None
    if clock := _CLOCK.fullmatch(text):
        days, sign, hours, minutes, seconds = clock.groups("0")
        total = float(days) * 86400 + float(hours) * 3600 + float(minutes) * 60 + _number(seconds, mark)
        return -total if sign else total
    amounts = re.sub(r"^p(\d+d)?t", r"\1", text)
    if amounts and not _AMOUNT.sub("", amounts):
        return sum(_number(n, mark) * UNITS.get(name, math.nan) for n, name in _AMOUNT.findall(amounts))
    return _number(text, mark) * unit


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower().replace("\u2212", "-")


def _number(text: str, mark: str | None) -> float:
    if not _EITHER_MARK.fullmatch(text):
        mark = "," if text.rfind(",") > text.rfind(".") else "."
    elif mark is None:
        raise CalltideError(
            f"the duration {text} may have a decimal mark or a thousands separator. "
            "Say which mark is the decimal one, with --decimal . or --decimal ,"
        )
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-\d{mark}]", "", text)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
