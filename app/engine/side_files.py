"""Stores what users say about numbers: churn labels, lists of subscribers and services, and attributes."""

from pathlib import Path

from calltide.database.objects import TABLES, entries
from calltide.database.quoting import literal
from calltide.database.session import column
from calltide.engine.numbering import Numbering
from calltide.engine.steps import step
from calltide.readers.lists import read_attributes, read_churn_labels, read_numbers


def take_over(numbering: Numbering, origin: str, *tables: str) -> None:
    con = numbering.con
    held = set(map(str, entries(con, origin, TABLES)))
    for name in (name for name in tables if f"internal.{name}" in held):
        others = ", ".join(column(con, f"describe internal.{name}")[1:])
        stored = f"{origin}.internal.{name}"
        rows = f"""
            select distinct new.number, {others}
            from {stored} as old left join ({numbering.of_stored(stored)}) as new on new.stored = old.number
        """
        if name == "given_attributes":
            store_attributes(numbering, rows)
        else:
            con.execute(f"insert into internal.{name} {rows} order by all")


def store(numbering: Numbering, option: str, given: Path | str) -> None:
    """Replace what an earlier file for this option said."""
    con = numbering.con
    if isinstance(given, Path):
        read = {"churn_labels": read_churn_labels, "attributes": read_attributes}.get(option, read_numbers)
        con.register("side_file", read(con, given, numbering.options))
        rows = f"side_file join ({numbering.of_spellings('select spelling from side_file')}) using (spelling)"
    if option == "churn_labels":
        con.execute(f"""
            delete from internal.given_churn;
            insert into internal.given_churn
            select number, min(churned_on) from {rows} group by number order by number
        """)
    elif option == "attributes":
        store_attributes(numbering, f"select number, attribute, value, kind from {rows}")
    else:
        con.execute("delete from internal.given_numbers where list = ?", [option])
        if given != "auto":
            numbers = "(select null as number)" if given == "all" else rows
            con.execute(
                f"insert into internal.given_numbers select distinct number, ? from {numbers} order by 1",
                [option],
            )


def store_attributes(numbering: Numbering, rows: str) -> None:
    con = numbering.con
    con.execute(f"create or replace temp table offered_attributes as {rows}")
    telling = (
        step("telling_attributes").sql if numbering.is_pseudonymised else "select '' as attribute limit 0"
    )
    con.execute(f"""
        delete from internal.given_attributes;
        insert into internal.given_attributes
        with given as (select {literal(numbering.key)}::varchar as secret), telling as ({telling})
        select number, attribute, max(value) as value, kind
        from offered_attributes anti join telling using (attribute) group by all
        union all by name from telling
        order by all
    """)
