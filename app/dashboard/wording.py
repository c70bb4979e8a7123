"""Column names, numbers and durations as a reader would write them."""

import datetime
import re

import pyarrow as pa
import pyarrow.compute as pc

# Columns that hold the id of something with a page of its own.
LINKS = {"rpi_id": "rpi"} | dict.fromkeys(
    ["subscriber_id", "caller_id", "callee_id", "source_id", "leader_id", "parent_id"], "subscriber"
)
SPELLINGS = {"rpi": "RPI", "rpis": "RPIs", "auc": "AUC", "sd": "SD", "dgx": "DGX", "10pct": "10%"}
SYMBOLS = {
    "p_value": "p-value",
    "p_adjusted": "Adjusted p",
    "lambda_b": "Burst rate (per s)",
    "lambda_n": "Normal rate (per s)",
    "p_nb": "P(normal → burst)",
    "p_bn": "P(burst → normal)",
    "t_p": "Shortest gap (s)",
    "q_opt": "Best q",
}


def words(name: str) -> str:
    """A name from the file as a heading: `n_calls` is Calls, and `mean_gap_s` is Mean gap (s)."""
    stem = name.removeprefix("n_").removeprefix("is_").removesuffix("_id").removesuffix("_s")
    text = " ".join(SPELLINGS.get(word, word) for word in stem.split("_"))
    return SYMBOLS.get(name) or text[:1].upper() + text[1:] + (" (s)" if name.endswith("_s") else "")


def number_format(name: str, column: pa.ChunkedArray) -> str | None:
    """The format specification for a column of numbers, or None for other columns."""
    if pa.types.is_integer(column.type) or (pa.types.is_decimal(column.type) and column.type.scale == 0):
        return "" if name.endswith("_id") else ",.0f"
    if not (pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)):
        return None
    if name.endswith(("share", "score")):
        return ".1%"
    sizes = pc.abs(column.cast(pa.float64()))
    smallest = pc.min(sizes.filter(pc.greater(sizes, 0))).as_py() or 1
    if smallest < 0.001:
        return ".3g"
    return ",.3f" if smallest < 1 else ",.2f" if smallest < 10 else ",.0f"


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def date(day: datetime.date) -> str:
    return f"{day.day} {day:%B %Y}"


def duration(seconds: float) -> str:
    unit, size = ("h", 3600) if seconds >= 3600 else ("min", 60) if seconds >= 60 else ("s", 1)
    return f"{round(seconds / size, 1 if seconds >= 1 else 3):g} {unit}"


def file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-") + ".csv"


def as_id(text: str) -> int | None:
    """The id in a page's address, or None for anything else."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else None
