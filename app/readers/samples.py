"""Asks the rules in sql/reading what samples of cells look like, for many files at once."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from calltide.database.session import Connection
from calltide.readers import rules
from calltide.readers.rules import Record
from calltide.readers.vocabulary import codes_for

TIMES = ("spelled_times", "time_shapes")


class Samples:
    """Each answer costs a query, so `learn` what will be needed before asking about it."""

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.looks: dict[tuple[str, ...], Record] = {}
        self.said: dict[tuple[str, str], Record] = {}

    def ask(self, samples: Sequence[Sequence[str]], *names: str, **values: Any) -> list[Record]:
        """The rows of the named rules, which are given the `text` of each `sample`, numbered from 0."""
        values |= {"samples": json.dumps(samples), "day_first": None, "is_order_given": False}
        return rules.records(self.con, rules.apply("select 1", "sample_texts", *names, **values))

    def learn(self, samples: Iterable[list[str]]) -> None:
        if new := list({tuple(texts) for texts in samples if tuple(texts) not in self.looks}):
            self.looks |= {new[row.sample]: row for row in self.ask(new, *TIMES, "looks")}

    def look(self, texts: list[str]) -> Record:
        """A row of looks.sql."""
        self.learn([texts])
        return self.looks[tuple(texts)]

    def meanings(self, name: str, texts: list[str]) -> list[Record]:
        """What the values say in a column of this name, as rows of words.sql."""
        if new := [text for text in {*texts} if (name, text) not in self.said]:
            found = self.ask([new], "words", word_columns=[{"is_direction": True, "codes": codes_for(name)}])
            self.said |= {(name, row.words): row for row in found}
        return [self.said[name, text] for text in {*texts}]
