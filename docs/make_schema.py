"""Prints the schema reference from the comments in a results file: python docs/make_schema.py FILE"""

import sys
from collections.abc import Iterator
from pathlib import Path

import calltide.sql
from calltide.database.store import open_results
from calltide.engine.sql_files import FILES
from calltide.engine.steps import step

HEAD = """# Schema

Every table, view and macro in the schema `main`, from the comments in the SQL files. The same comments are in
each results file: see `duckdb_tables()` and `duckdb_columns()`. Rates are per second. The schema `internal`
holds what `calltide add` and the report need, and may change in any release.
"""
SUBJECTS = ["file", "calls", "coverage", "quality", "bursts", "population", "threshold", "models", "context"]
MAIN_TABLES = {
    "findings": "What was found, in sentences",
    "calls": "Every kept call",
    "subscribers": "Each number, and whether the log covers it",
    "contacts": "Who talks to whom",
    "indicators": "Each person's everyday habits",
    "bursts": "Runs of calls in quick succession",
    "burst_fits": "Each person's two-state model",
    "model_tests": "Whether each model fits each person",
    "rpis": "Rapid chains of calls",
    "leaders": "Who leads them",
    "alerts": "Signs of fraud",
    "churn_scores": "Who is likely to leave",
}


def subject_of(name: str) -> str:
    return FILES[name].relative_to(Path(calltide.sql.__file__).parent).parts[0]


def reference(path: Path) -> Iterator[str]:
    yield HEAD
    starts = [f"| [`{name}`](#{name}) | {about} |" for name, about in MAIN_TABLES.items()]
    yield "\n".join(["| Most people need | For |", "|---|---|", *starts, ""])
    con = open_results(path, udfs=[])
    public = [step(name) for name in sorted(FILES) if step(name).place == "main"]
    for subject in dict.fromkeys([*SUBJECTS, *sorted({subject_of(each.name) for each in public})]):
        yield f"## {subject.capitalize()}\n"
        for each in (each for each in public if subject_of(each.name) == subject):
            yield f"### `{each.name}{each.parameters}`\n\n{each.kind.capitalize()}. {each.comment}\n"
            columns = con.execute(
                "select column_name, data_type, comment from duckdb_columns()"
                " where database_name = 'results' and schema_name = 'main' and table_name = ?"
                " order by column_index",
                [each.name],
            ).fetchall() or [(name, "", text) for name, text in each.column_comments.items()]
            if columns:
                rows = [
                    f"| `{name}` | {kind} | {text.replace('|', '&#124;')} |" for name, kind, text in columns
                ]
                yield "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows, ""])


if __name__ == "__main__":
    print(*reference(Path(sys.argv[1])), sep="\n", end="")
