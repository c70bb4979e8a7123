"""The steps of a build, one for each SQL file."""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import calltide.sql
import calltide.udf

ROOT = Path(calltide.sql.__file__).parent
# The files in reading/ are the readers', which run them on each input.
FILES = {path.stem: path for path in sorted(ROOT.rglob("*.sql")) if ROOT / "reading" not in path.parents}
KEPT = Path(cache_from_source(__file__)).with_name("steps.pickle")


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


@cache
def all_steps() -> dict[str, Step]:
    """Loading sqlglot and parsing take a third of a second, so the result is kept like bytecode."""
    with suppress(OSError):
        seal, _, pickled = KEPT.read_bytes().partition(b"\n")
        if seal == seal_of(pickled):
            return pickle.loads(pickled)
    from calltide.engine.sql_reading import read_step

    steps = {name: read_step(name) for name in FILES}
    pickled = pickle.dumps(steps)
    with suppress(OSError):
        KEPT.parent.mkdir(exist_ok=True)
        KEPT.write_bytes(seal_of(pickled) + b"\n" + pickled)
    return steps


def seal_of(pickled: bytes) -> bytes:
    """Differs if the steps are damaged, half written or from other code."""
    return hashlib.sha256(code_digest().encode() + pickled).hexdigest().encode()


def step(name: str) -> Step:
    return all_steps()[name]


def steps_with(trait: str) -> list[Step]:
    return [each for each in all_steps().values() if trait in each.traits]


@cache
def code_digest() -> str:
    """Changes with any file that can change a result."""
    engine = Path(__file__).parent
    folders = [
        str(engine),
        str(engine.with_name("readers")),
        str(engine.with_name("database")),
        *calltide.sql.__path__,
        *calltide.udf.__path__,
    ]
    digest = hashlib.sha256(calltide.__version__.encode())
    for folder in folders:
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix in (".py", ".sql", ".toml"):
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
