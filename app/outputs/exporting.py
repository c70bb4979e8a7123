"""Writes results as Parquet, CSV or GraphML files."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import duckdb

from calltide.database import store
from calltide.database.private_files import drafts_in, publish
from calltide.database.quoting import identifier
from calltide.database.spreadsheets import guard_text
from calltide.database.store import open_results, public_tables
from calltide.errors import CalltideError
from calltide.outputs.aggregates import summaries
from calltide.outputs.graphml import graphs, write_graphml

WRITERS: dict[str, Callable[[Any, Path], None]] = {
    "parquet": lambda rows, path: rows.write_parquet(str(path)),
    "csv": lambda rows, path: guard_text(rows).write_csv(str(path)),
    "graphml": write_graphml,
}


def export_results(database: Path, folder: Path, format: str, aggregates: bool) -> list[Path]:
    if format not in WRITERS:
        raise CalltideError(f"The format must be one of {', '.join(WRITERS)}, not {format!r}.")
    if aggregates and format == "graphml":
        raise CalltideError("Graphs name people, so --aggregates cannot write GraphML.")
    if aggregates and folder.is_dir() and any(folder.iterdir()):
        raise CalltideError(
            f"{folder} holds other files. Write aggregates to a new folder, to share it safely."
        )
    with store.explaining_damage(database), open_results(database, udfs=[]) as con:
        store.require_call_files(database, store.recipe_of(con, "results"))
        tables: Mapping[str, Any]
        if aggregates:
            tables = summaries(con)
        elif format == "graphml":
            tables = graphs(con)
        else:
            tables = {name: con.sql(f"from {identifier(name)}") for name in public_tables(con)}
        if not tables:
            raise CalltideError("The file has no summaries. Run `calltide build` on it, without --only.")
        files = {folder / f"{quote(name, safe=' ')}.{format}": rows for name, rows in tables.items()}
        if taken := [path for path in files if path.exists()]:
            raise CalltideError(f"{taken[0]} exists, and is left as it is. Export to another folder.")
        with drafts_in(folder) as drafts:
            for path, rows in files.items():
                try:
                    WRITERS[format](rows, drafts / path.name)
                except duckdb.Error as error:
                    raise CalltideError(f"Cannot export {path.stem}: {error}") from None
            return [publish(drafts / path.name, path) for path in files]
