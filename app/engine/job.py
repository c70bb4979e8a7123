"""What a build or an `add` is to do, once the request has been set against the files that exist."""

import hashlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from calltide.database import store
from calltide.database.keys import key_id, load_key
from calltide.database.objects import Entry, users_entries, users_schemas
from calltide.database.session import Connection, value
from calltide.database.store import Recipe
from calltide.engine import loading, seals
from calltide.engine.planning import plan
from calltide.engine.resources import Resources
from calltide.engine.sql_files import FILES, Step
from calltide.engine.steps import code_digest
from calltide.errors import CalltideError
from calltide.readers.options import ReadOptions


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
    side_files: dict[str, Path | str]  # By option. `subscribers` may be a word instead.
    pseudonymise: bool
    key: Path | None
    resources: Resources
    notices: list[str] = field(default_factory=list)  # For the closing summary.

    @property
    def reads_numbers(self) -> bool:
        return bool(self.sources) or any(isinstance(each, Path) for each in self.side_files.values())


class Earlier(NamedTuple):
    """A results file that exists, attached under `name`."""

    path: Path
    name: str
    recipe: Recipe
    theirs: list[Entry]  # Its user's objects.


@dataclass(frozen=True)
class Job:
    request: Request
    recipe: Recipe
    steps: list[Step]
    wanted: list[Step]  # Those of them that `add --only` asks for.
    previous: Earlier | None  # The target.
    origin: Earlier | None
    lender: Earlier | None  # Whose user's objects the new file gets.
    key: str | None
    can_keep_rows: bool  # The target's results are what this job would make of the rows in it.

    @property
    def usual_options(self) -> ReadOptions:
        return ReadOptions(**self.recipe.read_options)

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.request.read_options)

    @property
    def is_incremental(self) -> bool:
        """Whether the draft starts as a copy of the target, with only stale rows to recompute."""
        is_local = not (
            self.request.resources.scheduler or (self.previous and self.previous.recipe.calls_dir)
        )
        return self.can_keep_rows and is_local

    def identity(self, *inputs: object) -> str:
        """Equal for two runs if one can take over the other's work."""
        request = self.request
        resources = asdict(replace(request.resources, memory_limit=None, threads=None))
        resources["scheduler"] = bool(resources["scheduler"])
        terms = (
            self.recipe,
            request.is_add,
            request.only,
            sorted(request.read_options.items()),
            request.side_files,
            resources,
        )
        return hashlib.sha256(repr((terms, inputs)).encode()).hexdigest()[:16]


def open_earlier(con: Connection, path: Path, name: str) -> Earlier:
    recipe = store.attach(con, path, name)
    return Earlier(path, name, recipe, users_entries(con, name, recipe))


def resolve(con: Connection, request: Request) -> Job:
    """Attach the files that exist, read-only, which also keeps other writers away."""
    previous = open_earlier(con, request.target, "previous") if request.target.exists() else None
    origin = previous if request.origin == request.target else None
    if request.origin and not origin:
        origin = open_earlier(con, request.origin, "origin")
    if origin:
        store.require_call_files(origin.path, origin.recipe)
    inherited = origin.recipe if origin else Recipe({}, {}, None, None, "", [], None)

    key = choose_key(con, request, origin, previous)
    only = inherited.only if request.is_add else request.only
    steps = plan(only)
    recipe = Recipe(
        settings=dict(sorted((inherited.settings | request.settings).items())),
        read_options=dict(sorted(lasting_options(request, origin).items())),
        only=only,
        key_id=key_id(key) if key else inherited.key_id,
        code_digest=code_digest(),
        objects=sorted(
            ["internal.work_done", *(f"{s.place}.{s.name}" for s in steps if s.place != "inline")]
        ),
        calls_dir=inherited.calls_dir,
    )
    wanted = wanted_steps(request, steps)
    lender = choose_lender(con, request, recipe, origin, previous)
    can_keep_rows = (
        request.is_add
        and previous is not None
        and previous.recipe._replace(settings=recipe.settings) == recipe
        and not hides_a_name(con, previous.theirs)
        and seals.is_intact(con, "previous", wanted)
        and not store.is_outgrown(con, "previous")
    )
    return Job(request, recipe, steps, wanted, previous, origin, lender, key, can_keep_rows)


def wanted_steps(request: Request, steps: list[Step]) -> list[Step]:
    if not (request.is_add and request.only):
        return steps
    names = {each.name for each in plan(request.only)}
    if absent := set(request.only) - {each.name for each in steps}:
        raise CalltideError(
            f"{request.target} does not hold {min(absent)}. `calltide build` on it makes every table."
        )
    return [each for each in steps if each.name in names]


def lasting_options(request: Request, origin: Earlier | None) -> dict[str, Any]:
    """What is given to `add` is about its own files. But a first region respells every number, and lasts."""
    if not origin:
        return request.read_options
    options, region = origin.recipe.read_options, request.read_options.get("region")
    if not region:
        return options
    if "region" in options:
        if (region.lower() == "none") != (options["region"].lower() == "none"):
            raise CalltideError(
                f"The file was read with --region {options['region']}, so people would stand twice."
            )
        return options
    if origin.recipe.key_id and region.lower() != "none":
        raise CalltideError(
            "The file's pseudonyms cannot be respelled. Build it again from all its logs, with --region."
        )
    return options | {"region": region}


def choose_key(
    con: Connection, request: Request, origin: Earlier | None, previous: Earlier | None
) -> str | None:
    """A pseudonymised file stays so, under its key. That is not needed when there is no number to hash."""
    if origin and origin.recipe.key_id:
        is_needed = request.key or request.reads_numbers or loading.holds_raw_text(con, origin.name)
        return load_key(request.key, origin.recipe.key_id) if is_needed else None
    if previous and previous.recipe.key_id and not request.key:
        return load_key(None, previous.recipe.key_id)
    return load_key(request.key, None) if request.pseudonymise or request.key else None


def choose_lender(
    con: Connection, request: Request, recipe: Recipe, origin: Earlier | None, previous: Earlier | None
) -> Earlier | None:
    """The target keeps its user's objects. If it has none, it gets the origin's, unless those may be raw."""

    def is_safe(file: Earlier) -> bool:
        return bool(file.recipe.key_id or not recipe.key_id or not file.theirs)

    def listed(file: Earlier) -> str:
        return ", ".join(map(str, file.theirs))

    if previous and not is_safe(previous):
        raise CalltideError(
            f"{request.target} holds your own {listed(previous)}, which may have raw numbers in them."
            " Write the pseudonymised results to a new file with -o."
        )
    lenders = [each for each in (previous, origin) if each and is_safe(each)]
    with_schemas = (each for each in lenders if users_schemas(con, each.name))
    lender = next((each for each in lenders if each.theirs), None) or next(with_schemas, None)
    if origin and origin.theirs and origin is not lender:
        why = f"{request.target.name} keeps its own" if is_safe(origin) else "they may hold raw numbers"
        request.notices.append(f"Your own {listed(origin)} stayed in {origin.path.name}: {why}.")
    if lender and (clashes := {str(each).lower() for each in lender.theirs} & {*recipe.objects}):
        raise CalltideError(f"Calltide needs the name of your own {', '.join(sorted(clashes))}. Rename that.")
    return lender


def hides_a_name(con: Connection, theirs: list[Entry]) -> bool:
    """Whether Calltide's SQL could take one of a user's objects for its own, or for one of DuckDB's."""
    if any(each.schema == "internal" and each.name.lower() in FILES for each in theirs):
        return True
    names = [each.name.lower() for each in theirs if each.kind.startswith("macro")]
    taken = "select bool_or(function_name in ?) from duckdb_functions() where internal"
    return bool(names) and (not FILES.keys().isdisjoint(names) or value(con, taken, names))
