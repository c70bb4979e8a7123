"""Pseudonyms, permissions and exports."""

import csv
import sys

import duckdb
import networkx
import pyarrow.parquet
import pytest

import calltide
from calltide import CalltideError
from tests.engine.logs import START, assert_same, contents, random_rows, rows, write_log

SECRET = "7700900"


def phone_rows(seed, **options):
    return [
        (f"{SECRET}{a[1:]:0>3}", f"{SECRET}{b[1:]:0>3}", *rest)
        for a, b, *rest in random_rows(seed, **options)
    ]


def holds_secret(path):
    """Looks at the bytes, and at every table too, since compression could hide the digits."""
    tables = rows(path, "select table_schema || '.' || table_name from information_schema.tables")
    return SECRET.encode() in path.read_bytes() or any(
        SECRET in str(rows(path, f"from {name}")) for (name,) in tables
    )


@pytest.fixture
def phone_log(tmp_path):
    return write_log(tmp_path / f"{SECRET}001.csv", [*phone_rows(0), (f"{SECRET}999", "", START, 5)])


def test_no_raw_number_remains(tmp_path, phone_log):
    labels = tmp_path / "left.csv"
    labels.write_text(f"number,date\n{SECRET}003,2024-05-08\n")
    raw = calltide.build(phone_log, tmp_path / "raw.duckdb", only="data_quality", churn_labels=labels)
    assert holds_secret(raw.path)
    options = {"only": "data_quality", "pseudonymise": True}
    hidden = calltide.build(phone_log, tmp_path / "hidden.duckdb", churn_labels=labels, **options)
    assert not holds_secret(hidden.path)
    assert (hidden.calls, hidden.subscribers) == (raw.calls, raw.subscribers)
    assert rows(hidden.path, "select count(*) from internal.given_churn join subscribers using (number)") == [
        (1,)
    ]

    calltide.build(raw.path, **options)
    assert not holds_secret(raw.path)
    assert_same(raw.path, hidden.path)


def test_add_needs_the_same_key(tmp_path, phone_log):
    options = {"only": "bursts", "key": tmp_path / "key"}
    path = calltide.build(phone_log, tmp_path / "calls.duckdb", pseudonymise=True, **options).path
    late = write_log(tmp_path / "late.csv", phone_rows(1, days=[6]))
    (tmp_path / "other").write_text("x" * 40)
    for wrong in (None, tmp_path / "other", tmp_path / "absent"):
        with pytest.raises(CalltideError, match="--key"):
            calltide.add(path, late, key=wrong)
    calltide.add(path, late, key=tmp_path / "key")
    assert not holds_secret(path)
    assert_same(path, calltide.build([phone_log, late], tmp_path / "both.duckdb", **options).path)
    other = calltide.build(
        [phone_log, late], tmp_path / "other.duckdb", only="bursts", key=tmp_path / "other"
    )
    assert contents(other.path)["subscribers"] != contents(path)["subscribers"]


def test_a_pseudonymised_file_stays_so(tmp_path, phone_log):
    path = calltide.build(phone_log, tmp_path / "calls.duckdb", only="calls", pseudonymise=True).path
    numbers = rows(path, "from subscribers")
    for inputs in ([], [phone_log]):
        calltide.build(inputs, path, only="calls")
        assert rows(path, "from subscribers") == numbers


def test_a_users_raw_table_blocks_pseudonymising_in_place(results):
    with duckdb.connect(str(results)) as con:
        con.execute("create table mine as from subscribers")
    with pytest.raises(CalltideError, match="main.mine"):
        calltide.build(results, pseudonymise=True)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_new_files_are_private_and_working_files_go(tmp_path, log):
    folder = tmp_path / "out"
    folder.mkdir()
    path = calltide.build(log, folder / "calls.duckdb", only="calls", key=folder / "key").path
    assert {each.name for each in folder.iterdir()} == {"calls.duckdb", "key"}
    calltide.export(path, folder / "export")
    assert [each for each in folder.rglob("*") if each.stat().st_mode & 0o077] == []


def test_exports_hold_every_table_and_overwrite_nothing(tmp_path, results):
    files = calltide.export(results, tmp_path / "out")
    counts = {name: len(table) for name, table in contents(results).items()}
    assert {path.stem: pyarrow.parquet.read_metadata(path).num_rows for path in files} == counts
    with pytest.raises(CalltideError, match="exists"):
        calltide.export(results, tmp_path / "out")


def test_text_stays_text_in_exported_csv(tmp_path):
    numbers = ["=1+1", "+442079460001", "@cmd", "-x", "0712", "447700900123456", "plain"]
    log = write_log(tmp_path / "log.csv", [(number, "z", START, 5) for number in numbers])
    calltide.export(
        calltide.build(log, tmp_path / "calls.duckdb", only="calls"), tmp_path / "out", format="csv"
    )
    with (tmp_path / "out" / "subscribers.csv").open() as file:
        exported = {row["number"] for row in csv.DictReader(file)}
    assert exported == {"plain", "z", *(f"'{number}" for number in numbers[:-1])}


def test_graphml_holds_each_tree(tmp_path):
    members = ["<a&b>", 'c"d', "e", "f"]
    log = write_log(tmp_path / "log.csv", [("hub", member, START, 5) for member in members])
    path = calltide.build(log, tmp_path / "calls.duckdb", only="rpis,rpi_nodes").path
    graph = networkx.read_graphml(*calltide.export(path, tmp_path / "out", format="graphml"))
    names = dict(graph.nodes(data="number"))
    assert {(names[a], names[b]) for a, b in graph.edges} == {("hub", member) for member in members}
    assert [names[node] for node, is_leader in graph.nodes(data="is_leader") if is_leader] == ["hub"]


def test_aggregates_name_nobody_and_hide_small_groups(tmp_path, whole):
    *_, path = whole
    tables = {
        file.stem: pyarrow.parquet.read_table(file)
        for file in calltide.export(path, tmp_path, aggregates=True)
    }
    numbers = {number for (number,) in rows(path, "select number from subscribers")}
    assert 0 < len(tables["call_volume"]) < len(rows(path, "from call_volume"))
    for table in tables.values():
        assert all(count > 15 for count in table["n_people"].to_pylist())
        assert not [name for name in table.column_names if name.endswith("_id")]
        assert not numbers & {str(cell) for row in table.to_pylist() for cell in row.values()}
