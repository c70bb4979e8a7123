"""The steps of a build, one for each SQL file, and their order."""

import hashlib
import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import calltide.sql
import calltide.udf
from calltide.errors import CalltideError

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
    kind: str  # table, view, macro or table macro
    parameters: str
    key: str | None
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


def plan(targets: Iterable[str]) -> list[Step]:
    """The targets and all that they need, each after its inputs."""
    ordered: dict[str, Step] = {}

    def visit(name: str) -> None:
        if name not in FILES:
            known = sorted(name for name in FILES if step(name).place == "main")
            raise CalltideError(f"There is no table {name!r}. The tables are {', '.join(known)}.")
        if name not in ordered:
            for need in step(name).needs:
                visit(need)
            ordered[name] = step(name)

    for target in targets:
        visit(target)
    return list(ordered.values())


@cache
def code_digest() -> str:
    """Changes with any file that can change a result."""
    engine = Path(__file__).parent
    folders = [str(engine), str(engine.with_name("readers")), *calltide.sql.__path__, *calltide.udf.__path__]
    digest = hashlib.sha256(calltide.__version__.encode())
    for folder in folders:
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix in (".py", ".sql", ".toml"):
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
