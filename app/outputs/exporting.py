"""Writes results as Parquet, CSV or GraphML files."""

import re
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import escape

import duckdb

from calltide.database import store
from calltide.database.private_files import drafts_in, publish
from calltide.database.quoting import identifier
from calltide.database.session import Connection
from calltide.database.spreadsheets import guard_text
from calltide.database.store import open_results, public_tables
from calltide.errors import CalltideError
from calltide.outputs.aggregates import summaries

GRAPHML_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="number" for="node" attr.name="number" attr.type="string"/>
<key id="rpi_id" for="node" attr.name="rpi_id" attr.type="long"/>
<key id="depth" for="node" attr.name="depth" attr.type="int"/>
<key id="is_leader" for="node" attr.name="is_leader" attr.type="boolean"/>
<graph edgedefault="directed">
"""
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """One graph with a tree for each RPI. A person has a node in each RPI that they took part in."""
    with path.open("w", encoding="utf-8") as file:
        file.write(GRAPHML_HEAD)
        for batch in rows.to_arrow_reader(100_000):
            for rpi, member, parent, number, depth, is_leader in zip(
                *batch.to_pydict().values(), strict=True
            ):
                file.write(
                    f'<node id="{rpi}-{member}"><data key="number">{escape(NOT_XML.sub("?", number))}</data>'
                    f'<data key="rpi_id">{rpi}</data><data key="depth">{depth}</data>'
                    f'<data key="is_leader">{"true" if is_leader else "false"}</data></node>\n'
                )
                if parent is not None:
                    file.write(f'<edge source="{rpi}-{parent}" target="{rpi}-{member}"/>\n')
        file.write("</graph>\n</graphml>\n")


def trees(con: Connection) -> duckdb.DuckDBPyRelation:
    if "rpi_nodes" not in public_tables(con) or "rpis" not in public_tables(con):
        raise CalltideError("The file has no RPI trees. Run `calltide build` on it, without --only.")
    return con.sql("""
        select rpi_id, subscriber_id, parent_id, number, rpi_nodes.depth, subscriber_id = leader_id
        from rpi_nodes join rpis using (rpi_id) join subscribers using (subscriber_id)
        order by rpi_id, rpi_nodes.depth, subscriber_id
    """)


WRITERS = {
    "parquet": lambda rows, path: rows.write_parquet(str(path)),
    "csv": lambda rows, path: guard_text(rows).write_csv(str(path)),
    "graphml": write_graphml,
}


def export_results(database: Path, folder: Path, format: str, aggregates: bool) -> list[Path]:
    if format not in WRITERS:
        raise CalltideError(f"The format must be one of {', '.join(WRITERS)}, not {format!r}.")
    if aggregates and format == "graphml":
        raise CalltideError("RPI trees name people, so --aggregates cannot write GraphML.")
    if aggregates and folder.is_dir() and any(folder.iterdir()):
        raise CalltideError(
            f"{folder} holds other files. Write aggregates to a new folder, to share it safely."
        )
    with store.explaining_damage(database), open_results(database, udfs=[]) as con:
        store.require_call_files(database, store.recipe_of(con, "results"))
        if aggregates:
            tables = summaries(con)
        elif format == "graphml":
            tables = {"rpis": trees(con)}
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
