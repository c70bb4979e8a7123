"""Fills the tables that everything else is computed from: settings, sources, numbers and records."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from calltide.database.quoting import literal
from calltide.database.session import Connection, value
from calltide.engine.catalog import define
from calltide.engine.steps import step
from calltide.readers.labels import read_churn_labels
from calltide.readers.numbers import canonical_numbers
from calltide.readers.options import ReadOptions
from calltide.readers.sources import Source
from calltide.readers.staging import Staged, parsed_rows
from calltide.settings import SETTINGS

DEFAULT_DAY_START = 4


def source_id(con: Connection, source: Source) -> int:
    """Identifies an input by its name and contents, so that it is never read twice."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.sha256(bytes(Path(source.name))))
    else:
        digest = hashlib.sha256()
        for batch in source.to_batches():
            digest.update(batch.serialize())
    return int.from_bytes(digest.digest()[:8]) >> 1


def create_tables(con: Connection) -> None:
    for name in ("calltide_info", "sources", "numbers", "given_churn"):
        define(con, step(name))


def copy_origin(con: Connection, origin: str, key: str | None) -> None:
    """Take over what an earlier results file read, except its records, which need new days."""
    for table, name in [
        ("main.sources", "source"),
        ("internal.numbers", "number"),
        ("internal.given_churn", "number"),
    ]:
        con.execute(
            f"insert into {table} select * replace (pseudonym({name}, ?) as {name}) from {origin}.{table}",
            [key],
        )


def canonical(con: Connection, spellings: str, options: ReadOptions, key: str | None) -> str:
    """A query for each spelling's number. Raw numbers in the file count when spellings are compared."""
    known = "" if key else "union select number from internal.numbers"
    con.execute(
        f"create or replace temp table spellings as select distinct spelling from ({spellings} {known})"
    )
    numbers = canonical_numbers(con, "spellings", options)
    return f"select spelling, pseudonym(number, {literal(key)}) as number from {numbers} where number notnull"


def staged_records(con: Connection, staged: dict[int, Staged], options: ReadOptions, key: str | None) -> str:
    """Add the staged files to `sources` and `numbers`, and return a query for their records."""
    con.executemany(
        "insert into main.sources values (?, pseudonym(?, ?), ?, ?, ?)",
        [
            [id_, each.name, key, each.rows, each.has_local_time, json.dumps(each.reading)]
            for id_, each in staged.items()
        ],
    )
    parsed = f"({parsed_rows(list(staged.values()))})"
    parties = f"select caller as spelling from {parsed} union all select callee from {parsed}"
    con.execute(f"create temp table new_numbers as {canonical(con, parties, options, key)}")
    con.execute("""
        insert into internal.numbers
        select (select count(*) from internal.numbers) + row_number() over (order by number), number
        from (select number from new_numbers except select number from internal.numbers);
        create temp table spelling_keys as
        select spelling, number_key from new_numbers join internal.numbers using (number);
        drop table new_numbers; drop table spellings
    """)
    return f"""
        select
            {list(staged)}[source_index::bigint + 1] as source_id,
            callers.number_key as caller_key,
            callees.number_key as callee_key,
            parsed.* exclude (caller, callee)
        from {parsed} as parsed
        left join spelling_keys as callers on callers.spelling = parsed.caller
        left join spelling_keys as callees on callees.spelling = parsed.callee
    """


def write_churn_labels(con: Connection, path: Path, options: ReadOptions, key: str | None) -> None:
    con.register("labels", read_churn_labels(con, path, options))
    numbers = canonical(con, "select spelling from labels", options, key)
    con.execute(f"""
        delete from internal.given_churn;
        insert into internal.given_churn
        select number, min(churned_on) from labels join ({numbers}) using (spelling) group by number
    """)


def write_settings(con: Connection, settings: dict[str, Any]) -> None:
    """Store the settings. A day's start that was not chosen is found from `undated_records`."""
    if settings["day_start_hour"] is None:
        is_local = value(con, "select bool_and(has_local_time) from main.sources")
        hour = DEFAULT_DAY_START if is_local else value(con, step("quietest_hour").sql)
        settings = settings | {"day_start_hour": hour}
    columns = [
        f"{literal(settings[name])}::{each.kind.sql_type} as {name}" for name, each in SETTINGS.items()
    ]
    con.execute(f"create or replace temp view given_settings as select {', '.join(columns)}")
    define(
        con, replace(step("settings"), column_comments={name: each.help for name, each in SETTINGS.items()})
    )
    con.execute("insert into main.settings from given_settings")


def set_undated_records(con: Connection, queries: list[str]) -> None:
    union = " union all by name ".join(f"({query})" for query in queries)
    con.execute(f"create or replace temp view undated_records as {union}")
