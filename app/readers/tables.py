"""What is known of a source's table: first how it is saved, and then where its header and records are."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from calltide.readers.sources import Source
from calltide.readers.text import Row
from calltide.readers.vocabulary import BLANK, NO_FORMAT, Format


@dataclass(frozen=True)
class Table:
    source: Source
    kind: str  # text, JSON lines, JSON, XML, Excel, Parquet, table or empty.
    encoding: str = ""
    separator: str = ""
    sheets: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # DuckDB's, where the source has types.
    head: list[Row] = field(default_factory=list)  # The first rows. Names that are no row are line 0.
    header: list[str] = field(default_factory=list)
    format: Format = NO_FORMAT
    first_line: int = 1  # Of the records.
    width: int = 3  # The most cells that a row should have.
    usual_width: int = 3
    records: list[list[str]] = field(default_factory=list)  # Those in the head, each of `width` cells.

    @cached_property
    def values(self) -> list[list[str]]:
        """For each column, the records' values that are not blank."""
        columns = zip(*self.records, [""] * self.width, strict=True)
        return [[cell for cell in column if cell.lower() not in BLANK] for column in columns]

    def sample(self, column: int) -> list[str]:
        return spread(self.values[column])

    def label(self, column: int) -> str:
        return "".join(self.header[column : column + 1]) or f"column {column + 1}"

    def type_of(self, column: int) -> str:
        return self.types[column] if self.types else "VARCHAR"

    def arrow_type(self, column: int) -> Any:
        """This knows zones and units that DuckDB drops."""
        import pyarrow.parquet

        if not isinstance(self.source, Path):
            return self.source.schema.types[column]
        with self.source.open("rb") as file:
            return pyarrow.parquet.read_schema(file).types[column]


def spread(values: list[str], most: int = 20) -> list[str]:
    return values[:: len(values) // most + 1]
