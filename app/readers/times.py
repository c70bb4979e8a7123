"""Works out how a column usually spells its times."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from calltide.errors import CalltideError
from calltide.readers import rules
from calltide.readers.rules import Record
from calltide.readers.samples import Samples
from calltide.readers.tables import Table, spread
from calltide.readers.vocabulary import COUNTS, PATTERN_PIECES, words_in

DAY_FIRST, MONTH_FIRST = "day first", "month first"
_UTC_NAMES = re.compile(r"(Etc/)?(UTC|UCT|GMT[-+]?0?|Z|Zulu|Universal|Greenwich)", re.IGNORECASE)


@dataclass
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
        values = vars(self) | COUNTS.get(self.count or "", {"unit_us": None, "origin": None})
        strays = "no_strays" if self.is_typed else "spelled_times"
        return rules.apply(rows, "usual_times", strays, "instants", role=role, **values)


def time_sample(table: Table, role: str) -> list[str]:
    first, *clocks = table.roles[role]
    if not clocks:
        return table.sample(first)
    digits, pairs = _clock_digits(table, clocks, None), ((r[first], r[clocks[0]]) for r in table.records)
    return spread([f"{a.removesuffix(' 00:00:00')} {b.zfill(digits)}" for a, b in pairs if a and b])


def _clock_digits(table: Table, clocks: list[int], given: str | None) -> int:
    numbers = [clock for column in clocks for clock in table.values(column) if clock.isdigit()]
    if not numbers or len(numbers) * 2 <= len(table.values(clocks[0])):
        return 0
    return 6 if ("%S" in given if given else max(map(len, numbers)) > 4) else 4


def spelling_of(table: Table, role: str, order: str | None, samples: Samples) -> Spelling:
    options, columns = table.options, table.roles[role]
    kind = table.type_of(columns[0]) if len(columns) == 1 else "VARCHAR"
    is_written_in_utc = bool(_UTC_NAMES.fullmatch(options.input_timezone or ""))
    zone = options.timezone or (None if is_written_in_utc else options.input_timezone)
    found = Spelling(is_typed=True)
    if not kind.startswith("TIMESTAMP"):
        look = samples.look(time_sample(table, role))
        usual = table.format.time_format if look.shape == "number" else None
        found = spelling_of_texts(look, options.time_format or usual, order)
        found.is_typed = bool(found.count) and kind != "VARCHAR"
    elif "ZONE" in kind or "TZ" in kind:
        own, found.stated_s = table.arrow_type(columns[0]).tz or "UTC", 0
        if offset := re.fullmatch(r"([-+])(\d\d):?(\d\d)", own):
            found.stated_s = int(offset[1] + "60") * (int(offset[2]) * 60 + int(offset[3]))
        elif not _UTC_NAMES.fullmatch(own):
            zone = zone or own
    says_utc = table.format.utc or bool({"utc", "gmt"} & {*words_in(table.label(columns[-1]))})
    found.is_utc = is_written_in_utc if options.input_timezone else says_utc
    found.has_clock = len(columns) > 1
    found.clock_digits = _clock_digits(table, columns[1:], options.time_format)
    if found.count != "seconds" and not found.lacks_year:  # A zone's rules need the date.
        found.written_zone, found.zone = options.input_timezone or zone, zone
    return found


def spelling_of_texts(look: Record, given: str | None, order: str | None) -> Spelling:
    """From a sample of the column, or from the user's --time-format."""
    if not given and look.complaint:
        raise CalltideError(look.complaint)
    if (count := given or look.counts_in) in COUNTS:
        return Spelling(count=count, stated_s=0 if COUNTS[count]["counts_utc"] else None)
    order = order_in(given) or order
    found = Spelling(day_first=order == DAY_FIRST if order else None, is_order_given=bool(given))
    pattern, offset = (given, "") if given else _usual_pattern(look, order)
    if given:
        found.lacks_year = not re.search("%[YyGcx]", given)
        found.packed_digits = len(given) if re.fullmatch("(%[dmHMS])+", given) else 0
    if pattern := "%Y " * found.lacks_year + pattern:
        found.pattern = re.sub(" +", " ", pattern.replace("%z", ""))
        found.zoned_pattern = pattern if "%z" in pattern else None
        found.offset_width = len(offset) if pattern.endswith("%z") else 0
        found.stated_s = 0 if re.search("(?<!%)(Z|UTC|GMT)$", pattern) else None
    return found


def _usual_pattern(look: Record, order: str | None) -> tuple[str, str]:
    """With the offset that ends it. It is empty unless it is sure to agree with the grammar."""
    votes = Counter((_pattern(t, order), re.sub(r"^.*?([-+][\d:]+|)$", r"\1", t)) for t in look.moments)
    pattern, offset = max(votes, key=votes.__getitem__, default=("", ""))
    is_left_over = re.search(r"\w", re.sub("%.|(Z|UTC|GMT)$|(?<=%d)T", "", pattern))
    is_open = re.search("%d.+%d" if order else "%d.+%[dm]", pattern)
    return "" if is_left_over or is_open else pattern, offset


@lru_cache(maxsize=1024)
def _pattern(text: str, order: str | None) -> str:
    """The strptime pattern of a time."""
    first, second = ("%m", "%d") if order == MONTH_FIRST else ("%d", "%m")
    text = text.replace("%", "%%")
    for piece, directives in PATTERN_PIECES:
        text = re.sub(piece, directives.replace("%1", first).replace("%2", second), text, count=1)
    return text


def order_in(pattern: str | None) -> str | None:
    both = re.match("(?!%[Yy]).*?%-?([dm]).*%-?[dm]", pattern or "")
    return None if not both else DAY_FIRST if both[1] == "d" else MONTH_FIRST


def unclear_order(example: str) -> str:
    return (
        f"the dates do not settle whether the day or the month comes first, as in {example!r}. Give "
        f"--time-format {_pattern(example, DAY_FIRST)!r} or --time-format {_pattern(example, MONTH_FIRST)!r}."
    )
