"""Reads a SQL file: what it builds, its comments, and what it needs."""

import re
from itertools import takewhile

import sqlglot
from sqlglot import exp

import calltide.udf
from calltide.engine.sql_files import FILES, Step

KEYS = {"day": "day", "subscriber": "subscriber_id"}
DIRECTIVE = re.compile(
    r"build: (?P<place>internal|inline)? ?"
    r"(?P<kind>table macro|macro|table|view|check)?(?P<parameters>\(.*\))?"
    r"( per (?P<per>day|subscriber))?( before (?P<guarded>\w+))?"
    r"(?P<traits>(, (costly|lookup|loaded|bulky|always|gathers|weights|identifies|cached))*)"
    r"(, reads all of (?P<whole>\w+( and \w+)*))?"
)


def is_own_cte(table: exp.Table, ctes: list[exp.CTE]) -> bool:
    inside = table.find_ancestor(exp.CTE)
    return not table.db and any(
        cte.alias == table.name and (cte is not inside or cte.parent.args.get("recursive"))  # type: ignore[union-attr]
        for cte in ctes
    )


def read_step(name: str) -> Step:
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
    whole = set(directive["whole"].split(" and ")) if directive["whole"] else set()
    if unread := whole - {table.name for table in tables}:
        raise ValueError(f"The header of {FILES[name]} names {min(unread)}, which its query does not read.")
    return Step(
        name=name,
        sql=sql,
        comment=" ".join(filter(None, about)),
        column_comments={c.alias_or_name: c.comments[-1].strip() for c in query.selects if c.comments},
        place="inline" if kind == "check" else directive["place"] or "main",
        kind=kind,
        parameters=directive["parameters"] or "",
        key=KEYS.get(directive["per"]),
        guarded=directive["guarded"],
        traits=frozenset(re.findall(r"\w+", directive["traits"])),
        sliced_inputs=frozenset({table.name for table in tables} - whole),
        whole_inputs=frozenset(whole | (functions & FILES.keys())),
        udfs=frozenset(functions & calltide.udf.MODULES.keys()),
    )
