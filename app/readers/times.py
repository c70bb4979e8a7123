"""One grammar for the usual spellings of a time, and how a column of them is spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median_low
from typing import NamedTuple

from calltide.errors import CalltideError

DAY_FIRST, MONTH_FIRST = "day first", "month first"


class Count(NamedTuple):
    """A time written as a number of units since an origin."""

    label: str
    origin: datetime
    microseconds: float


COUNTS = {
    "unix": Count("Unix seconds", datetime(1970, 1, 1), 1e6),
    "unix_ms": Count("Unix milliseconds", datetime(1970, 1, 1), 1e3),
    "unix_us": Count("Unix microseconds", datetime(1970, 1, 1), 1),
    "unix_ns": Count("Unix nanoseconds", datetime(1970, 1, 1), 1e-3),
    "seconds": Count("seconds from the study's start", datetime(2000, 1, 1), 1e6),
    "excel": Count("spreadsheet day numbers", datetime(1899, 12, 30), 86400e6),
}
_UNIX_SECONDS = (6e8, 4.2e9)  # 1989 to 2103
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
}
# Hours from UTC. BST, CST and IST each name several zones, so times that carry them are wall-clock times.
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONES |= {"JST": 9, "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_OFFSET = r"(?P<sign>[-+])(?P<zh>[01]?\d):?(?P<zm>[0-5]\d)?(?!\d)"
_ZONE = rf"(?P<zone> ?(?:GMT|UTC)?{_OFFSET}| ?(?:[Zz]|UTC?|[A-Z]{{2,3}}T)\b)?"
_FRACTION = r"(?:[.,:](?P<f>\d{1,9}))?"
_HALF = r"(?: ?(?P<p>[AaPp]\.? ?[Mm]\.?))?"
_CLOCKS = [
    re.compile(pattern + _HALF + _ZONE)
    for pattern in (
        rf"(?<!\d)(?P<H>\d\d?):(?P<M>\d\d?)(?::(?P<S>\d\d?){_FRACTION})?(?!\d)",
        rf"(?<=\d[-T _])(?P<H>\d\d?)[.h](?P<M>\d\d)(?:\.(?P<S>\d\d){_FRACTION})?(?![\d.])",
        r"(?:(?<=^\d{8})|(?<=^\d{8}[-T _])|(?<=^\d{4}-\d\d-\d\d[T _]))"
        rf"(?P<H>\d\d)(?P<M>\d\d)(?:(?P<S>\d\d){_FRACTION})?",
    )
]
_DATES = [
    re.compile(rf"\W*(?:[^\W\d]+\W+)?{pattern}\W*(?:T|_|at|à|um|Uhr)?\W*(?:\(.*\)|\[.*\])?")
    for pattern in (
        r"(?P<Y>\d{4})(?:[-/.年] ?)(?P<m>\d\d?)(?:[-/.月] ?)(?P<d>\d\d?)日?",
        r"(?P<Y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)(?:[-/.] ?(?=\d{4})|[/.])(?P<Y>\d{4}|\d\d)",
        r"(?P<d>\d\d?)(?:st|nd|rd|th| de)?\W*(?P<b>[^\W\d]{3,})(?: de)?\W*(?P<Y>\d{4}|\d\d)",
        r"(?P<b>[^\W\d]{3,})\W+(?P<d>\d\d?)(?:st|nd|rd|th)?\W+(?P<Y>\d{4})",
        r"(?P<Y>\d{4})\W+(?P<b>[^\W\d]{3,})\W+(?P<d>\d\d?)",
    )
]


@dataclass(frozen=True)
class Spelling:
    """How a column spells its times."""

    count: str | None = None  # A key of COUNTS, for numbers.
    pattern: str | None = None  # A strptime pattern that most rows follow, less their offset.
    offset_width: int = 0  # Characters of UTC offset after the pattern.
    is_given: bool = False  # The pattern is the user's.
    order: str | None = None  # DAY_FIRST or MONTH_FIRST.


def _dissect(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """The date and the clock in a text. The clock is blanked out, so that both keep their positions."""
    if len(text) > 100:
        return None, None
    clock = next((found for pattern in _CLOCKS if (found := pattern.search(text))), None)
    if clock:
        text = text[: clock.start()] + " " * len(clock[0]) + text[clock.end() :]
    return next((found for pattern in _DATES if (found := pattern.fullmatch(text))), None), clock


def shape(text: str) -> str | None:
    """`moment`, `date`, `clock` or `number`, if the text looks like one of them."""
    date, clock = _dissect(text.strip())
    if date and _is_plausible(date):
        return "moment" if clock else "date"
    if _number(text) is not None:
        return "number"
    return "clock" if clock and clock[0] == text.strip() else None


def _is_plausible(date: re.Match[str]) -> bool:
    fields = date.groupdict()
    is_year = len(fields["Y"]) == 2 or 1900 <= int(fields["Y"]) < 2100
    return is_year and 1 <= int(fields.get("m", 1)) <= 12 and 1 <= int(fields.get("d", 1)) <= 31


def parse_time(text: str, order: str | None) -> tuple[datetime, int | None] | None:
    """The wall-clock time and, where it is stated, its seconds ahead of UTC."""
    text = unicodedata.normalize("NFKC", text).strip()
    date, clock = _dissect(text)
    if not date:
        return None
    fields = date.groupdict()
    if "first" in fields:
        first, second = int(fields["first"]), int(fields["second"])
        if order is None and first != second and max(first, second) <= 12:
            raise ambiguous_order(text)
        is_day_first = order == DAY_FIRST if order else first > 12
        day, month = (first, second) if is_day_first else (second, first)
    else:
        day, month = int(fields["d"]), int(fields.get("m") or _MONTHS.get(fields["b"].lower(), 0))
    year = int(fields["Y"])
    if len(fields["Y"]) == 2:
        year += 1900 if year >= 69 else 2000
    with suppress(ValueError, OverflowError):
        midnight = datetime(year, month, day)
        return (midnight + _time_of_day(clock), _offset(clock)) if clock else (midnight, None)
    return None


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = int(clock["H"]), int(clock["M"]), int(clock["S"] or 0)
    if clock["p"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["p"][0] in "Pp")
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        raise ValueError("no such time of day")
    return timedelta(0, hour * 3600 + minute * 60 + second, int((clock["f"] or "").ljust(6, "0")[:6]))


def _offset(clock: re.Match[str]) -> int | None:
    if clock["sign"]:
        return int(clock["sign"] + "1") * (int(clock["zh"]) * 3600 + int(clock["zm"] or 0) * 60)
    hours = _ZONES.get((clock["zone"] or "").strip().upper())
    return None if hours is None else hours * 3600


def open_date(text: str) -> str | None:
    """The date in a text, if it is of the kind that leaves the order of day and month open."""
    date, _ = _dissect(text.strip())
    return f"{date['first']}/{date['second']}/{date['Y']}" if date and "first" in date.groupdict() else None


def orders_allowed(texts: Iterable[str]) -> list[str] | None:
    """The orders of day and month under which every date is possible; None if no date depends on it."""
    dates = [date.split("/") for text in texts if (date := open_date(text))]
    pairs = {(int(first), int(second)) for first, second, _ in dates}
    if all(first == second for first, second in pairs):
        return None
    ruled_out = {MONTH_FIRST if a > 12 else DAY_FIRST for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31}
    return [order for order in (DAY_FIRST, MONTH_FIRST) if order not in ruled_out]


def ambiguous_order(example: str) -> CalltideError:
    choices = [repr(_pattern(example, order)[0]) for order in (DAY_FIRST, MONTH_FIRST)]
    return CalltideError(
        f"the dates do not settle whether the day or the month comes first, as in {example!r}. "
        f"Give --time-format {choices[0]} or --time-format {choices[1]}."
    )


def spelling_of(sample: list[str], given: str | None, order: str | None) -> Spelling:
    if given in COUNTS:
        return Spelling(count=given)
    if given:
        day, month = (re.search(f"%-?{letter}", given) for letter in "dm")
        if day and month and not re.match("%[Yy]", given):
            order = DAY_FIRST if day.start() < month.start() else MONTH_FIRST
        return Spelling(pattern=given, is_given=True, order=order)
    if usual_shape(sample) == "number":
        return Spelling(count=count_of(sample))
    patterns = Counter(_pattern(text, order) for text in spread(sample))
    pattern, offset_width = patterns.most_common(1)[0][0] if patterns else (None, 0)
    return Spelling(pattern=pattern, offset_width=offset_width, order=order)


def spread(sample: list[str]) -> list[str]:
    return sample[:: len(sample) // 20 + 1]


def usual_shape(sample: list[str]) -> str | None:
    shapes = Counter(found for text in spread(sample) if (found := shape(text)))
    # A spreadsheet drops the time of day from a call at midnight.
    shapes["moment"] *= 3
    return max(shapes, key=shapes.__getitem__) if shapes.total() else None


def count_of(sample: list[str]) -> str:
    """What numbers of this size must be counting."""
    numbers = [number for text in sample if (number := _number(text)) is not None]
    typical = median_low([number for number in numbers if number > 0] or [0])
    if 32_000 < min(numbers) <= max(numbers) < 60_000 and any(number % 1 for number in numbers):
        return "excel"
    if typical < 3e8:
        return "seconds"
    if all(re.fullmatch(r"\d[.,]\d{1,5}[Ee]\+\d+", text) for text in sample):
        raise CalltideError(
            f"a spreadsheet has rounded its times, as in {sample[0]}. Use the original export."
        )
    for name, count in COUNTS.items():
        if (
            name.startswith("unix")
            and _UNIX_SECONDS[0] < typical * count.microseconds / 1e6 < _UNIX_SECONDS[1]
        ):
            return name
    raise CalltideError(
        f"times such as {typical:.0f} are no usual Unix time. Give --time-format as one of "
        f"{', '.join(COUNTS)}, or as a pattern such as '%y%m%d%H%M%S'."
    )


def _number(text: str) -> float | None:
    is_number = re.fullmatch(r"-?\d{1,20}([.,]\d*)?([Ee]\+?\d\d?)?", text.strip())
    return float(text.replace(",", ".")) if is_number else None


def _pattern(text: str, order: str | None) -> tuple[str | None, int]:
    """The strptime pattern of a text, and the width of the offset that follows it."""
    date, clock = _dissect(text)
    if not date or ("first" in date.groupdict() and not order):
        return None, 0
    directives = {"first": "d", "second": "m"} if order == DAY_FIRST else {"first": "m", "second": "d"}
    if len(date["Y"]) == 2:
        directives["Y"] = "y"
    if clock and clock["p"]:
        directives["H"] = "I"
    if clock and len(clock["f"] or "") > 6:
        directives["f"] = "n"
    spans = [
        (*match.span(name), "%" + directives.get(name, name))
        for match in filter(None, (date, clock))
        for name, value in match.groupdict().items()
        if value and name not in ("zone", "sign", "zh", "zm")
    ]
    offset_width = 0
    if clock and clock["zone"]:
        zone = clock["zone"].strip()
        if text.endswith(zone) and re.fullmatch(r"[-+]\d\d(:?\d\d)?|Z|UTC|GMT", zone):
            offset_width = len(zone)
            text = text.removesuffix(zone).rstrip()
        elif re.fullmatch(r"[-+]\d\d:?\d\d", zone):
            spans.append((clock.start("sign"), clock.end("zone"), "%z"))
        else:
            return None, 0
    for start, end, directive in sorted(spans, reverse=True):
        text = text[:start] + directive + text[end:]
    return re.sub(r"^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b", "%a", text), offset_width
