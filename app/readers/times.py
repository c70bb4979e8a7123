"""Works out how a column usually spells its times, and whether 01/02/2024 is in January or February."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from statistics import median_low

from calltide.errors import CalltideError
from calltide.readers import rules
from calltide.readers.samples import Samples
from calltide.readers.vocabulary import COUNTS, PACKED_TIMES, PATTERN_PIECES

DAY_FIRST, MONTH_FIRST = "day first", "month first"
Dates = set[tuple[int, ...]]  # The three fields of dates in which either of the first two may be the day.
_UNIX_SECONDS = (6e8, 4.2e9)  # 1989 to 2103
_SHORTEST_RUN = 5


@dataclass(frozen=True)
class Spelling:
    """The values that usual_times.sql, spelled_times.sql and instants.sql take."""

    is_typed: bool = False  # The cells are timestamps or numbers, and no text.
    has_clock: bool = False  # The time of day has a column of its own,
    clock_digits: int = 0  # and is a number of so many digits.
    count: str | None = None  # A key of COUNTS.
    pattern: str | None = None  # For strptime, without any offset.
    zoned_pattern: str | None = None  # With it.
    lacks_year: bool = False  # The patterns start with one all the same.
    packed_digits: int = 0
    offset_width: int = 0  # Its characters, if it comes last.
    stated_s: int | None = None  # How far all the usual times are ahead of UTC.
    day_first: bool | None = None
    is_order_given: bool = False
    is_utc: bool = False  # Times with no zone are in UTC.
    written_zone: str | None = None
    zone: str | None = None

    def apply(self, rows: str, role: str) -> str:
        count = COUNTS.get(self.count or "", {})
        values = asdict(self) | {"unit_us": count.get("unit_us"), "origin": count.get("origin")}
        return rules.apply(rows, "usual_times", "spelled_times", "instants", role=role, **values)


def spelling_of(texts: list[str], given: str | None, order: str | None, samples: Samples) -> Spelling:
    """From a sample of the column, or from the user's --time-format."""
    count = given if given in COUNTS else None
    if not given and samples.usual_shape(texts) == "number":
        count = _count_of(texts, samples)
    if count:
        return Spelling(count=count, stated_s=0 if COUNTS[count]["is_utc"] else None)
    pattern, suffix = given, ""
    order = order_in(given) or order
    if not given:
        dated = [
            text for text, look in zip(texts, samples.looks(texts), strict=True) if look.shape == "moment"
        ]
        found = Counter(
            (pattern_of(text, order), re.sub(r"^.*?([-+][\d:]+|)$", r"\1", text)) for text in dated
        )
        pattern, suffix = max(found, key=found.__getitem__, default=(None, ""))
        # With a field or a word left over, or without an order, the pattern would not agree with the grammar.
        left_over = re.sub("%.|(Z|UTC|GMT)$|(?<=%d)T", "", pattern or "")
        if re.search(r"\w", left_over) or re.search("%d.+%d" if order else "%d.+%[dm]", pattern or ""):
            pattern = None
    lacks_year = bool(given and not re.search("%[YyGcx]", given))
    pattern = f"%Y {given}" if lacks_year else pattern
    is_zoned = bool(pattern and "%z" in pattern)
    return Spelling(
        lacks_year=lacks_year,
        packed_digits=len(given) if given and re.fullmatch("(%[dmHMS])+", given) else 0,
        pattern=pattern and re.sub(" +", " ", pattern.replace("%z", "")),
        zoned_pattern=pattern if is_zoned else None,
        offset_width=len(suffix) if pattern and pattern.endswith("%z") else 0,
        stated_s=0 if pattern and re.search("(?<!%)(Z|UTC|GMT)$", pattern) else None,
        day_first=None if order is None else order == DAY_FIRST,
        is_order_given=bool(given),
    )


def order_in(pattern: str | None) -> str | None:
    both = re.match("(?!%[Yy]).*?%-?([dm]).*%-?[dm]", pattern or "")
    return None if not both else DAY_FIRST if both[1] == "d" else MONTH_FIRST


def pattern_of(text: str, order: str | None) -> str:
    """The strptime pattern of a time."""
    first, second = ("%m", "%d") if order == MONTH_FIRST else ("%d", "%m")
    text = text.replace("%", "%%")
    for piece, directives in PATTERN_PIECES:
        text = re.sub(piece, directives.replace("%1", first).replace("%2", second), text, count=1)
    return text


def _count_of(texts: list[str], samples: Samples) -> str:
    """What numbers of this size must be counting."""
    numbers = [look.number for look in samples.looks(texts) if look.number is not None]
    typical = median_low([number for number in numbers if number > 0] or [0])
    if 32_000 < min(numbers) <= max(numbers) < 60_000 and any(number % 1 for number in numbers):
        return "excel"
    for pattern, fields in PACKED_TIMES.items():
        if (
            typical >= 1e6
            and len({*texts}) >= 10
            and all(re.fullmatch(fields, t.zfill(len(pattern))) for t in texts)
        ):
            raise CalltideError(
                f"times such as {texts[0]} look like a day and a time run together. If so, give "
                f"--time-format '{pattern}'. Otherwise give --time-format seconds, or unix for Unix times."
            )
    if typical < 3e8:
        return "seconds"
    if all(re.fullmatch(r"\d[.,]\d{1,5}[Ee]\+\d+", text) for text in texts):
        raise CalltideError(
            f"a spreadsheet has rounded its times, as in {texts[0]}. Use the original export."
        )
    for name, count in COUNTS.items():
        if name.startswith("unix") and _UNIX_SECONDS[0] < typical * count["unit_us"] / 1e6 < _UNIX_SECONDS[1]:
            return name
    raise CalltideError(
        f"times such as {typical:.0f} are no usual Unix time. Give --time-format as one of "
        f"{', '.join(COUNTS)}, or as a pattern such as '%y%m%d%H%M%S'."
    )


def open_dates(texts: list[str], samples: Samples) -> Dates:
    return {tuple(look.open_date) for look in samples.looks(texts) if look.open_date}


def proven_orders(dates: Dates) -> set[str]:
    """Both, if the dates contradict each other."""
    return {DAY_FIRST if a > 12 else MONTH_FIRST for a, b, _ in dates if min(a, b) <= 12 < max(a, b) <= 31}


def settle_orders(columns: list[Dates], earlier: Iterable[str]) -> list[tuple[str, str] | None]:
    """For each column of dates, its order and what settles that; None if nothing does.

    The best evidence is a day above 12 in the column itself, and then one in the other files. Failing both,
    a log that covers a run of days is far likelier than one that covers the same day of each month.
    """
    own = [proven_orders(dates) for dates in columns]
    proven = {*earlier, *(min(orders) for orders in own if len(orders) == 1)}
    runs = [order for order in (DAY_FIRST, MONTH_FIRST) if _is_run(set().union(*columns), order)]
    shared = (min(proven), "the other files") if len(proven) == 1 else None
    if not proven and len(runs) == 1:
        shared = (runs[0], "the dates making a run of days")
    return [
        (min(orders), "a day above 12") if orders else shared if dates else None
        for dates, orders in zip(columns, own, strict=True)
    ]


def _is_run(dates: Dates, order: str) -> bool:
    days = set()
    for a, b, year in dates:
        with suppress(ValueError):
            days.add(date(year, b, a) if order == DAY_FIRST else date(year, a, b))
    return len(days) >= _SHORTEST_RUN and (max(days) - min(days)).days < 2 * len(days)


def unclear_order(example: str) -> str:
    choices = [pattern_of(example, order) for order in (DAY_FIRST, MONTH_FIRST)]
    return (
        f"the dates do not settle whether the day or the month comes first, as in {example!r}. "
        f"Give --time-format {choices[0]!r} or --time-format {choices[1]!r}."
    )
