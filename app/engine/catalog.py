"""Puts a step's table, view or macro in the results database, with its comments."""

import re

from calltide.database.quoting import identifier, literal
from calltide.database.session import Connection, column
from calltide.engine import steps
from calltide.engine.sql_files import Step


def use_results(con: Connection) -> None:
    """Let SQL files name tables without a schema. Users write to `main`, so it is searched last."""
    con.execute("create schema if not exists results.internal")
    con.execute("set search_path = 'results.internal,results.main'")


def define(con: Connection, step: Step) -> None:
    """Create the step's view or macro, or its table with no rows."""
    create = "create or replace"
    name = f"results.{step.path}"
    if step.place == "inline":
        create, name = f"{create} temp", identifier(step.name)
    statement = {
        "table": f"table {name} as from ({step.sql}\n) limit 0",
        "view": f"view {name} as {anchored(step)}",
        "table macro": f"macro {name}{step.parameters} as table {step.sql}",
        "macro": f"macro {name}{step.parameters} as {step.sql.removeprefix('select')}",
    }[step.kind]
    con.execute(f"{create} {statement}")
    if step.place != "inline":
        add_comments(con, step, step.kind)


def anchored(view: Step) -> str:
    """DuckDB looks for an internal view's public tables in the current database, which may be another."""
    public = [name for name in view.needs if view.place == "internal" and steps.step(name).place == "main"]
    return re.sub(rf"\b(from|join) ({'|'.join(public)})\b", r"\1 main.\2", view.sql) if public else view.sql


def add_comments(con: Connection, step: Step, kind: str) -> None:
    name = f"results.{step.path}"
    statements = [
        f"comment on {kind.replace('table macro', 'macro table')} {name} is {literal(step.comment)}"
    ]
    if "macro" not in kind:
        statements += [
            f"comment on column {name}.{identifier(column)} is {literal(text)}"
            for column, text in step.column_comments.items()
        ]
    con.execute(";".join(statements))


def columns_of(con: Connection, step: Step) -> list[str]:
    return column(con, f"describe {step.path}")
