"""Asks the rules in sql/reading what samples of cells look like, for many files at once."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from calltide.database.session import Connection
from calltide.readers import rules
from calltide.readers.vocabulary import codes_for


class Look(NamedTuple):
    """A row of looks.sql."""

    shape: str | None = None
    is_dated: bool = False
    is_all_dates: bool = False
    has_seconds: bool = False
    moments: Sequence[str] = ()
    orders: Sequence[str] = ()
    has_open_dates: bool = False
    needs_order: bool = False
    counts_in: str | None = None
    complaint: str | None = None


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


class Samples:
    """Each answer costs a query, so `learn` what will be needed before asking about it."""

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.looks: dict[tuple[str, ...], Look] = {(): Look()}
        self.said: dict[tuple[str, str], Meaning] = {}

    def ask(self, samples: Sequence[Sequence[str]], *names: str, **values: Any) -> list[Any]:
        """The rows of the named rules, which are given the `text` of each `sample`, numbered from 0."""
        rows = rules.apply("select 1", "sample_texts", *names, samples=json.dumps(samples), **values)
        return self.con.execute(rows).fetchall()

    def ask_of_times(self, samples: Sequence[Sequence[str]], name: str, **values: Any) -> list[Any]:
        return self.ask(
            samples, "spelled_times", "time_shapes", name, day_first=None, is_order_given=False, **values
        )

    def learn(self, samples: Iterable[list[str]]) -> None:
        if new := list({*map(tuple, samples)} - self.looks.keys()):
            self.looks |= {new[at]: Look(*rest) for at, *rest in self.ask_of_times(new, "looks")}

    def look(self, texts: list[str]) -> Look:
        self.learn([texts])
        return self.looks[tuple(texts)]

    def meanings(self, name: str, texts: list[str]) -> list[Meaning]:
        """What the values say in a column of this name."""
        if new := [text for text in {*texts} if (name, text) not in self.said]:
            found = self.ask([new], "words", word_columns=[{"is_direction": True, "codes": codes_for(name)}])
            self.said |= {(name, row[0]): Meaning(*row) for row in found}
        return [self.said[name, text] for text in {*texts}]
