"""The steps of a build, one for each SQL file."""

import hashlib
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

import calltide.sql
import calltide.udf
from calltide.database.private_files import make_folder
from calltide.engine.sql_files import FILES, Step

KEPT = user_cache_path("calltide", appauthor=False) / "steps"


@cache
def all_steps() -> dict[str, Step]:
    """Loading sqlglot and parsing take a third of a second, so the result is kept in the user's cache."""
    kept = KEPT / code_digest()
    with suppress(OSError):
        seal, _, pickled = kept.read_bytes().partition(b"\n")
        if seal == seal_of(pickled):
            return pickle.loads(pickled)
    from calltide.engine.sql_reading import read_step

    steps = {name: read_step(name) for name in FILES}
    pickled = pickle.dumps(steps)
    with suppress(OSError):
        make_folder(KEPT)
        kept.write_bytes(seal_of(pickled) + b"\n" + pickled)
    return steps


def seal_of(pickled: bytes) -> bytes:
    """Differs if the steps are damaged or half written."""
    return hashlib.sha256(pickled).hexdigest().encode()


def step(name: str) -> Step:
    return all_steps()[name]


def steps_with(trait: str) -> list[Step]:
    return [each for each in all_steps().values() if trait in each.traits]


def release() -> str:
    return f"version {calltide.__version__} ({code_digest()})"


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
