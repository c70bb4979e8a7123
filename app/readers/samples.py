"""Asks the rules in sql/reading what a sample of cells looks like, for many files at once."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from calltide.database.quoting import literal
from calltide.database.session import Connection
from calltide.readers import rules
from calltide.readers.vocabulary import codes_for


class Look(NamedTuple):
    number: float | None
    shape: str | None  # moment, date, clock or number.
    has_seconds: bool
    open_date: list[int] | None  # The fields of a date in which either of the first two may be the day.


class Meaning(NamedTuple):
    """A row of words.sql."""

    words: str
    is_outgoing: bool | None = None
    tells_kind: bool = False
    says_text: bool = False
    says_neither: bool = False
    says_unanswered: bool = False
    says_unpicked: bool = False
    says_menu: bool = False
    says_state: bool = False


def _texts(texts: Iterable[str]) -> str:
    return f"select unnest({literal(json.dumps(list(texts)))}::json::varchar[]) as text"


class Samples:
    """Each answer costs a query, so `learn` what will be needed before asking about it."""

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.known_looks: dict[str, Look] = {}
        self.known_meanings: dict[tuple[str, str], Meaning] = {}

    def learn(self, texts: Iterable[str]) -> None:
        if new := set(texts) - self.known_looks.keys():
            rows = f"select *, text as _stray from ({_texts(new)})"
            query = rules.apply(rows, "spelled_times", "time_shapes", day_first=None, is_order_given=False)
            self.known_looks |= {text: Look(*rest) for text, *rest in self.con.execute(query).fetchall()}

    def looks(self, texts: list[str]) -> list[Look]:
        self.learn(texts)
        return [self.known_looks[text] for text in texts]

    def usual_shape(self, texts: list[str]) -> str | None:
        shapes = Counter(look.shape for look in self.looks(texts) if look.shape)
        shapes["moment"] *= 3  # A spreadsheet drops the time of day from a call at midnight.
        return max(shapes, key=shapes.__getitem__) if shapes.total() else None

    def meanings(self, name: str, texts: Iterable[str]) -> list[Meaning]:
        """What the values say in a column of this name."""
        keys = {(name, text) for text in texts}
        if new := [text for _, text in keys - self.known_meanings.keys()]:
            columns = [{"is_direction": True, "codes": codes_for(name)}]
            rows = rules.apply(f"select text as words from ({_texts(new)})", "words", word_columns=columns)
            self.known_meanings |= {
                (name, row[0]): Meaning(*row) for row in self.con.execute(rows).fetchall()
            }
        return [self.known_meanings[key] for key in keys]
