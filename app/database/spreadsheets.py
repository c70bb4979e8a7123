"""Keeps text as text when a CSV file is opened in a spreadsheet."""

import re

import duckdb

from calltide.database.quoting import identifier, literal

FORMULA = r"^\s*([=@]|[+\-]\d*\D)|^[\t\r']"
DAMAGED_NUMBER = r"^\s*[+\-]|^(0\d+|\d{12,}|\d+[eE]\d+)$"  # Would lose its sign, a zero or its last digits.


def guard_text(
    rows: duckdb.DuckDBPyRelation, risky: str = f"{FORMULA}|{DAMAGED_NUMBER}"
) -> duckdb.DuckDBPyRelation:
    """Put an apostrophe before risky text. Text that starts with one gets another, so it can be undone."""
    columns = []
    for position, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), start=1):
        cell = f"#{position}"
        if kind.id == "varchar":
            cell = f"if(regexp_matches({cell}, {literal(risky)}), '''' || {cell}, {cell})"
        heading = f"'{name}" if re.search(risky, name) else name
        columns.append(f"{cell} as {identifier(heading)}")
    return rows.project(", ".join(columns))
