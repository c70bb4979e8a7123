"""What a build or an `add` is to do, once the request has been set against the files that exist."""

import hashlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from calltide.database import store
from calltide.database.privacy import key_id, load_key
from calltide.database.session import Connection
from calltide.database.store import Recipe
from calltide.engine.resources import Resources
from calltide.engine.steps import FILES, Step, code_digest, plan, step
from calltide.errors import CalltideError
from calltide.readers.options import ReadOptions

ALWAYS_BUILT = ["calltide_info", "given_churn", "excluded_rows", "subscribers", "calls", "days"]


@dataclass(frozen=True)
class Request:
    """What the user asked for. `origin` is a results file whose rows are taken over."""

    target: Path
    sources: list[Any]
    origin: Path | None
    is_add: bool
    only: list[str] | None
    settings: dict[str, Any]
    read_options: dict[str, Any]
    churn_labels: Path | None
    pseudonymise: bool
    key: Path | None
    resources: Resources


@dataclass(frozen=True)
class Job:
    request: Request
    recipe: Recipe
    steps: list[Step]
    previous: Recipe | None  # The target's, attached as `previous`.
    origin: str | None  # The name under which the origin is attached.
    key: str | None
    origin_key: str | None  # Set when the origin's numbers are still raw.

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.recipe.read_options)

    @property
    def is_incremental(self) -> bool:
        """Whether the draft starts as a copy of the target, with only stale rows to recompute."""
        before = self.previous
        is_current = (
            before is not None and before.code_digest == self.recipe.code_digest and not before.calls_dir
        )
        return self.request.is_add and is_current and not self.request.resources.scheduler

    def identity(self, *inputs: object) -> str:
        """Equal for two runs if one can take over the other's work."""
        resources = asdict(replace(self.request.resources, memory_limit=None, threads=None))
        resources["scheduler"] = bool(resources["scheduler"])
        return hashlib.sha256(
            repr((self.recipe, self.request.is_add, resources, inputs)).encode()
        ).hexdigest()[:16]


def steps_for(only: list[str] | None) -> list[Step]:
    return plan([*ALWAYS_BUILT, *(only or (name for name in FILES if step(name).place != "inline"))])


def resolve(con: Connection, request: Request) -> Job:
    """Attach the files that exist, read-only, which also keeps other writers away until the swap."""
    previous = store.attach(con, request.target, "previous") if request.target.exists() else None
    origin, inherited = None, Recipe({}, {}, None, None, "", [], None)
    if request.origin == request.target and previous:
        origin, inherited = "previous", previous
    elif request.origin:
        origin, inherited = "origin", store.attach(con, request.origin, "origin")

    # A pseudonymised target stays so. Its key need not be at hand when no number is read.
    is_pseudonymised = (
        request.pseudonymise or request.key or inherited.key_id or (previous and previous.key_id)
    )
    reads_numbers = request.sources or request.churn_labels or not inherited.key_id
    key = load_key(request.key, inherited.key_id) if is_pseudonymised and reads_numbers else None
    if (
        key
        and previous
        and not previous.key_id
        and (theirs := store.users_objects(con, "previous", previous))
    ):
        raise CalltideError(
            f"{request.target} holds your own {', '.join(theirs)}, which may have raw numbers in them."
            " Write the pseudonymised results to a new file with -o."
        )

    only = inherited.only if request.is_add else request.only
    steps = steps_for(only)
    recipe = Recipe(
        settings=dict(sorted((inherited.settings | request.settings).items())),
        read_options=dict(sorted((inherited.read_options | request.read_options).items())),
        only=only,
        key_id=key_id(key) if key else inherited.key_id,
        code_digest=code_digest(),
        objects=sorted(
            ["internal.work_done", *(f"{s.place}.{s.name}" for s in steps if s.place != "inline")]
        ),
        calls_dir=None,
    )
    return Job(request, recipe, steps, previous, origin, key, None if inherited.key_id else key)
