"""Which spellings are the same number."""

from typing import Any

from calltide.readers.options import ReadOptions


def canonical_numbers(con: Any, spellings: str, options: ReadOptions) -> str:
    con.execute(f"create or replace temp view canonical as select spelling, spelling as number from {spellings}")
    return "canonical"
