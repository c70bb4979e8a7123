"""The usual names of columns, the words found in them, and the known exports."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Format:
    """An entry of formats.toml, which explains the fields."""

    name: str
    needs: list[str]
    columns: dict[str, str]
    layout: list[str] = field(default_factory=list)
    extra: int = 0
    patterns: dict[str, str] = field(default_factory=dict)
    utc: bool = False
    type_row: bool = False


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


FORMATS = [Format(**entry) for entry in _load("formats.toml")["format"]]
_VOCABULARY = _load("vocabulary.toml")
COLUMN_NAMES: dict[str, list[str]] = _VOCABULARY["columns"]
VAGUE_NAMES: list[str] = _VOCABULARY["vague"]["names"]
UNITS: dict[str, float] = _VOCABULARY["units"]
BLANK: list[str] = _VOCABULARY["values"]["blank"]
NOBODY: list[str] = BLANK + _VOCABULARY["values"]["nobody"]
WITHHELD: list[str] = _VOCABULARY["values"]["withheld"]
_FLAGS: dict[str, list[str]] = _VOCABULARY["flags"]
_WORDS = {meaning: set(words) for meaning, words in _VOCABULARY["words"].items()}
_NOTES = "|".join([*UNITS, "utc", "gmt", "local", "unix", "epoch", "hhmmss", "mmss"])
_YES, _NO = {"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0"}
# Android's call log numbers its types: incoming, outgoing, missed, voicemail, rejected, blocked.
_ANDROID_TYPES = {"1": "in", "2": "out", "3": "missed", "4": "missed", "5": "missed", "6": "missed"}


def words_in(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", spaced).lower())


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`A-Number ` is `anumber`."""
    return "".join(words_in(name))


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """A name without its unit or note: `Duration (in seconds)` is `duration`."""
    words = " ".join(words_in(re.sub(r"(?i)(?<=.)[(\[](?!.*name).*", "", name)))
    return re.sub(f"( in)? ({_NOTES})$", "", words).replace(" ", "")


def unit_of(name: str) -> float:
    """Seconds in the unit that a duration column's name ends in."""
    last = "".join(words_in(name)[-1:])
    return 1 if ":" in name else UNITS.get(last, 1)


class Meaning(NamedTuple):
    """What a value in a direction, kind or status column says. None where it does not say."""

    is_outgoing: bool | None
    kind: str | None
    is_unanswered: bool


@lru_cache(maxsize=4096)
def meaning(column: str, value: str) -> Meaning:
    words = words_in(value.removesuffix(".0"))
    whole, name = "".join(words), plain(column)
    if whole in _YES | _NO and (flag := _FLAGS.get(name.removeprefix("is"))):
        words = [flag[whole in _NO]]
    if name == "type" and whole in _ANDROID_TYPES:
        words = [_ANDROID_TYPES[whole]]
    pairs = ["".join(pair) for pair in pairwise(words)]
    said = {key for key, known in _WORDS.items() if known.intersection([whole, *words, *pairs])}
    return Meaning(
        is_outgoing=True if "outgoing" in said else False if "incoming" in said else None,
        kind=next((kind for kind in ("text", "call", "neither") if kind in said), None),
        is_unanswered="unanswered" in said,
    )
