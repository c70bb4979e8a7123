"""Reads the SQL files: what each builds, its comments, and what it needs."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

import sqlglot
from sqlglot import exp

import calltide.sql
import calltide.udf
from calltide.errors import CalltideError

FILES = {path.stem: path for path in sorted(Path(calltide.sql.__file__).parent.rglob("*.sql"))}
KEYS = {"day": "day", "subscriber": "subscriber_id"}
DIRECTIVE = re.compile(
    r"build: (?P<place>internal|inline)? ?(?P<kind>table macro|macro|table|view)?(?P<parameters>\(.*\))?"
    r"( per (?P<per>day|subscriber))?(?P<traits>(, (costly|lookup|loaded|bulky))*)"
)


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
    sliced_inputs: frozenset[str]  # Named without a schema, so cut to a partition if they have its key.
    whole_inputs: frozenset[str]
    udfs: frozenset[str]

    @property
    def needs(self) -> list[str]:
        return sorted(self.sliced_inputs | self.whole_inputs)

    @property
    def path(self) -> str:
        """The name within a database."""
        return f'{"main" if self.place == "inline" else self.place}."{self.name}"'


def is_own_cte(table: exp.Table, ctes: list[exp.CTE]) -> bool:
    inside = table.find_ancestor(exp.CTE)
    return not table.db and any(
        cte.alias == table.name and (cte is not inside or cte.parent.args.get("recursive"))  # type: ignore[union-attr]
        for cte in ctes
    )


@cache
def step(name: str) -> Step:
    lines = FILES[name].read_text(encoding="utf-8").splitlines()
    *about, last = [line.removeprefix("--").strip() for line in takewhile(lambda x: x[:2] == "--", lines)]
    directive = DIRECTIVE.fullmatch(last)
    if not directive:
        raise ValueError(f"The header of {FILES[name]} must end in a valid '-- build:' line.")
    sql = "\n".join(lines[len(about) + 1 :]).strip().rstrip(";")
    query = sqlglot.parse_one(sql, dialect="duckdb")
    assert isinstance(query, exp.Query)
    nodes = list(query.find_all(exp.CTE, exp.Table, exp.Anonymous))
    ctes = [node for node in nodes if isinstance(node, exp.CTE)]
    tables = [t for t in nodes if isinstance(t, exp.Table) and t.name in FILES and not is_own_cte(t, ctes)]
    functions = {node.name for node in nodes if isinstance(node, exp.Anonymous)}
    kind = directive["kind"] or "view"
    # A stored view has to name the schema, which so says nothing about how it reads.
    whole = [t for t in tables if t.db and (directive["place"] == "inline" or kind != "view")]
    return Step(
        name=name,
        sql=sql,
        comment=" ".join(filter(None, about)),
        column_comments={c.alias_or_name: c.comments[-1].strip() for c in query.selects if c.comments},
        place=directive["place"] or "main",
        kind=kind,
        parameters=directive["parameters"] or "",
        key=KEYS.get(directive["per"]),
        traits=frozenset(re.findall(r"\w+", directive["traits"])),
        sliced_inputs=frozenset(t.name for t in tables if t not in whole),
        whole_inputs=frozenset({t.name for t in whole} | (functions & FILES.keys())),
        udfs=frozenset(functions & calltide.udf.MODULES.keys()),
    )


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
    folders = [str(Path(__file__).parents[1] / "readers"), *calltide.sql.__path__, *calltide.udf.__path__]
    digest = hashlib.sha256(calltide.__version__.encode())
    for folder in folders:
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix in (".py", ".sql", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
