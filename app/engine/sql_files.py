"""The SQL files, and what is known of each."""

from dataclasses import dataclass
from pathlib import Path

import calltide.sql

ROOT = Path(calltide.sql.__file__).parent
# The files in reading/ are the readers', which run them on each input.
FILES = {path.stem: path for path in sorted(ROOT.rglob("*.sql")) if ROOT / "reading" not in path.parents}


@dataclass(frozen=True)
class Step:
    """One SQL file. docs/development.md explains the `-- build:` line that most of this comes from."""

    name: str
    sql: str
    comment: str
    column_comments: dict[str, str]
    place: str  # main, internal or inline
    kind: str  # table, view, macro, table macro or check
    parameters: str
    key: str | None
    guarded: str | None  # The step that a check comes before.
    traits: frozenset[str]
    sliced_inputs: frozenset[str]  # Cut to a range of the step's key, if they have that column.
    whole_inputs: frozenset[str]
    udfs: frozenset[str]

    @property
    def needs(self) -> list[str]:
        return sorted(self.sliced_inputs | self.whole_inputs)

    @property
    def path(self) -> str:
        """The name within a database."""
        return f'{"main" if self.place == "inline" else self.place}."{self.name}"'
