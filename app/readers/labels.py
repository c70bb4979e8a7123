"""Reads a list of who churned, and when."""

from pathlib import Path
from typing import Any

from calltide.readers.options import ReadOptions


def read_churn_labels(con: Any, path: Path, options: ReadOptions) -> Any:
    rows = con.read_csv(str(path), all_varchar=True)
    return rows.project("#1 as spelling, #2::date as churned_on").to_arrow_table()
