"""Reads every table and view of a results file with whatever DuckDB is installed, and no Calltide."""

import sys

import duckdb

with duckdb.connect(sys.argv[1], read_only=True) as con:
    names = con.execute("select table_schema || '.' || table_name from information_schema.tables").fetchall()
    for (name,) in names:
        con.execute(f"select sum(hash(each_row)) from {name} as each_row").fetchall()
assert names
print(f"DuckDB {duckdb.__version__} read all {len(names)} tables and views.")
