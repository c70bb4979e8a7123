"""The results file: recognising one, what it records of its build, and keeping what users made in it."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

import calltide.udf
from calltide.database.quoting import identifier, literal
from calltide.database.session import Connection, column, open_session, value
from calltide.database.udfs import Udfs
from calltide.errors import CalltideError

FORMAT_VERSION = 1


class Recipe(NamedTuple):
    """How a file was built, which `add` and a rebuild go by."""

    settings: dict[str, Any]  # Only those that the user chose.
    read_options: dict[str, Any]
    only: list[str] | None
    key_id: str | None
    code_digest: str
    objects: list[str]  # Calltide's own tables, views and macros, as schema.name.
    calls_dir: str | None


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def attach(con: Connection, path: Path, name: str, read_only: bool = True) -> Recipe:
    """Attach a results file, or say why it is not one."""
    if not path.exists():
        raise CalltideError(f"There is no file {path}. Make it with `calltide build`.")
    not_ours = CalltideError(f"{path} is not a Calltide results file, so it is left as it is.")
    if not is_database(path):
        raise not_ours
    try:
        con.execute(f"attach {literal(path)} as {name} (type duckdb, read_only {read_only})")
    except duckdb.Error as error:
        raise CalltideError(
            f"Cannot open {path}. If a program has it open for writing, close that. {error}"
        ) from None
    try:
        version = value(con, f"select format_version from {name}.main.calltide_info")
    except (duckdb.Error, IndexError):
        raise not_ours from None
    if version > FORMAT_VERSION:
        raise CalltideError(
            f"{path} has format version {version}, and Calltide {calltide.__version__} reads up to"
            f" version {FORMAT_VERSION}. Upgrade Calltide to open this newer file."
        )
    return Recipe(**json.loads(value(con, f"select recipe from {name}.main.calltide_info")))


def open_results(
    path: Path | None, read_only: bool = True, udfs: Iterable[str] = calltide.udf.MODULES
) -> Connection:
    con = open_session()
    if path:
        attach(con, path, "results", read_only)
        con.execute("use results")
    Udfs(con).register(udfs)
    return con


def attach_draft(con: Connection, path: Path) -> None:
    con.execute(f"attach {literal(path)} as results (storage_version 'v1.0.0')")


def write_recipe(con: Connection, recipe: Recipe) -> None:
    con.execute("delete from main.calltide_info")
    con.execute(
        "insert into main.calltide_info values (?, ?, ?, ?)",
        [FORMAT_VERSION, calltide.__version__, recipe.key_id is not None, json.dumps(recipe._asdict())],
    )


def settle_log(path: Path) -> None:
    """Fold into the file the write-ahead log that a crashed client left, which a swap would orphan."""
    if path.with_name(f"{path.name}.wal").exists() and path.exists():
        for read_only in (True, False):
            with open_session() as con:
                attach(con, path, "previous", read_only)


def objects_in(con: Connection, database: str) -> dict[str, list[str]]:
    """What a database holds, by schema.name, with the kinds that DROP takes."""
    rows = con.execute(
        """
        select schema_name || '.' || name, list(distinct kind)
        from (
            select database_name, schema_name, table_name as name, 'table' as kind from duckdb_tables()
            union all select database_name, schema_name, view_name, 'view' from duckdb_views()
            union all select database_name, schema_name, sequence_name, 'sequence' from duckdb_sequences()
            union all
            select database_name, schema_name, type_name, 'type' from duckdb_types() where not internal
            union all
            select
                database_name, schema_name, function_name, if(function_type = 'macro', 'macro', 'macro table')
            from duckdb_functions()
        )
        where database_name = ? group by all
        """,
        [database],
    )
    return dict(rows.fetchall())


def users_objects(con: Connection, database: str, recipe: Recipe) -> list[str]:
    return sorted(objects_in(con, database).keys() - {*recipe.objects})


def copy_users_objects(con: Connection, source: Path, recipe: Recipe, scratch: Path) -> None:
    """Copy into `results` all that is not Calltide's own, with its keys, indexes and comments."""
    shutil.copyfile(source, scratch)
    con.execute(f"attach {literal(scratch)} as theirs")
    for name, kinds in objects_in(con, "theirs").items():
        for kind in kinds if name in recipe.objects else []:
            con.execute(f"drop {kind} theirs.{'.'.join(map(identifier, name.split('.')))}")
    con.execute("copy from database theirs to results; detach theirs")
    scratch.unlink()


def public_tables(con: Connection) -> list[str]:
    """The tables and views in `main` of the database in use."""
    return column(
        con,
        "select table_name from information_schema.tables"
        " where table_catalog = current_database() and table_schema = 'main' order by 1",
    )
