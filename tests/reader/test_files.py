"""The same calls, saved in many ways."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from calltide.errors import CalltideError
from calltide.readers import limits, scanning, staging
from calltide.readers.sources import expand

HEADER = "caller,callee,start,duration\n"
FIRST, SECOND = "Zoë,0712,2024-05-06 10:00:00,12.5\n", "Muñoz,Zoë,2024-05-21 13:05:07,60\n"
CLEAN = HEADER + FIRST + SECOND
CALLS = [("Zoë", "0712", "2024-05-06 10:00:00", 12.5), ("Muñoz", "Zoë", "2024-05-21 13:05:07", 60)]
RECORDS = [dict(zip(HEADER.strip().split(","), call, strict=True)) for call in CALLS]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(*sheets):
    """Sheets are lists of rows, or XML. Style 1 shows a number as a date."""

    def cell(place, value):
        if isinstance(value, datetime):
            return (
                f'<c r="{place}" s="1"><v>{(value - datetime(1899, 12, 30)).total_seconds() / 86400}</v></c>'
            )
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        return f'<row r="{number}">{"".join(cell(f"{chr(65 + i)}{number}", v) for i, v in enumerate(values))}</row>'

    numbers = range(len(sheets))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    files = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        "</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>'
        + "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        + "".join(
            f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
        )
        + "</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    }
    for n, rows in enumerate(sheets):
        data = rows if isinstance(rows, str) else "".join(row(i, values) for i, values in enumerate(rows, 1))
        files[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(files)


NAMES = list(RECORDS[0])
CELLS = [[a, b, datetime.fromisoformat(start), duration] for a, b, start, duration in CALLS]
SAVED = {
    "clean": CLEAN,
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": CLEAN.replace(",", "   "),
    "spaces, date and time": CLEAN.replace("start", "date time").replace(",", " "),
    "spaces, commented header": "# calls\n# " + CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "titles": "sep=,\nCalls for May,,,\nFrom,2024-05-01,To,2024-05-31\n\n" + CLEAN,
    "comments and blanks": f"# a, b\n{HEADER}\n{FIRST},,,\n  \n% c\n# {FIRST}{SECOND}\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "other names": CLEAN.replace(HEADER, "A-Number,B Number,Start Time,DURATION (s)\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "zip": zipped({"calls.csv": CLEAN}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json": json.dumps(RECORDS, indent=2),
    "json page": json.dumps({"page": 0, "calls": RECORDS}),
    "workbook": workbook([["Calls for May"], [], NAMES, *CELLS]),
    "workbook with notes": workbook([["Notes"], ["none"]], [NAMES, *CELLS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_saving_makes_no_difference(read, name):
    result = read(SAVED[name])
    assert (result.calls, result.excluded) == (CALLS, [])


def test_other_scripts(read):
    text = HEADER + "Иван Петров,Мария Сидорова,2024-05-06 10:00:00,5\n"
    assert read(text.encode("cp1251")).calls[0][0] == "Иван Петров"
    assert read(text.encode("koi8-r"), encoding="koi8-r").calls[0][0] == "Иван Петров"


def test_lines_are_the_files_own(read):
    text = (
        f'Title\n{HEADER}\n{FIRST}{HEADER}"two\nlines",b,2024-05-06 11:00:00,1\n{FIRST}{SECOND}Total,,,72.5\n'
    )
    result = read(text)
    assert [row.line for row in result.rows] == [4, 5, 6, 8, 9, 10]
    assert result.excluded == [(5, "repeated header"), (10, "unreadable time")]


@pytest.mark.parametrize(
    "bad", ['a,"b,2024-05-06 10:00:00,5', "a,b,2024-05-06 10:00:00,12,5", "a,b,2024-05-06 10:0", "(301 rows)"]
)
def test_a_bad_line_late_in_a_file_spoils_only_itself(read, bad):
    result = read(HEADER + FIRST * 300 + bad + "\n" + SECOND + '"x"' + SECOND[5:])
    assert result.excluded == [(302, "unreadable time")]
    assert len(result.calls) == 302


def test_two_stray_quotes_do_not_swallow_the_rows_between(read):
    result = read(HEADER + 'a,"b,2024-05-06 10:00:00,5\n' + FIRST * 3 + 'a,b",2024-05-06 10:00:00,5\n')
    assert len(result.rows) == 5


@pytest.mark.parametrize("name", ["clean", "utf-8-sig", "crlf", "tabs", "quoted", "titles", "gzip", "zstd"])
def test_duckdb_reads_a_regular_file_itself(read, monkeypatch, name):
    monkeypatch.delattr(scanning, "_copy_regular")
    assert read(SAVED[name]).calls == CALLS


def test_sheets_of_calls_are_all_read(read):
    assert read(workbook([NAMES, CELLS[0]], [NAMES, CELLS[1]])).calls == CALLS
    with pytest.raises(CalltideError, match="different columns"):
        read(workbook([NAMES, CELLS[0]], [NAMES[::-1], CELLS[1][::-1]]))


def test_large_parquet_is_read_in_place(read, tmp_path, monkeypatch):
    path = tmp_path / "calls.parquet"
    pq.write_table(pa.Table.from_pylist([dict(zip(NAMES, row, strict=True)) for row in CELLS]), path)
    copied = read(path)
    monkeypatch.setattr(staging, "_LARGE_BYTES", 0)
    in_place = read(path)
    assert copied.staged.path.exists() and not in_place.staged.path.exists()
    assert in_place.rows == copied.rows
    assert in_place.calls == CALLS


def test_typed_columns(read):
    table = pa.table(
        {
            "caller": [447700900123.0, float("nan")],
            "callee": [7, 8],
            "start": pa.array([1714989600 * 10**9] * 2, pa.timestamp("ns", "Europe/Berlin")),
            "duration": pa.array([90, None], pa.duration("s")),
        }
    )
    result = read(table)
    assert result.calls == [
        ("447700900123", "7", "2024-05-06 12:00:00", 90),
        (None, "8", "2024-05-06 12:00:00", None),
    ]
    assert result.staged.has_local_time


def test_quotes_and_sql_stay_text(read, write):
    nasty = "x'); drop table parsed; --"
    write(HEADER + FIRST, f"{nasty}1y.csv")
    path = write(
        f"other,direction,{nasty},kind\n{nasty},out,2024-05-06 10:00:00,{nasty}\n", f"{nasty}[1]*.csv"
    )
    assert read(path, start=nasty).calls == [(f"{nasty}[1]*", nasty, "2024-05-06 10:00:00", None)]


def test_folders_and_globs_give_each_file_once(write, tmp_path):
    files = [write(CLEAN, name) for name in ("a.csv", "sub/b", "sub/c.csv")]
    for name in ("README.md", ".hidden", "sub/_SUCCESS"):
        write("notes", name)
    assert expand([files[2], tmp_path, tmp_path / "*.csv"]) == files
    with pytest.raises(CalltideError, match="No such file"):
        expand(tmp_path / "*.tsv")


def test_an_empty_file_among_others_has_no_rows(read, write):
    files = [write(CLEAN, "a"), write("", "b"), write(HEADER, "c"), write(HEADER + "(0 rows)", "d")]
    assert read(files).calls == CALLS


REFUSED = {
    "characters in a line": gzip.compress(b"x" * 5_000_000),
    "1,000 columns": "a," * 2000 + "\n",
    "cells in a sheet": workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "not text": bytes(range(256)) * 9,
    "damaged": gzip.compress(CLEAN.encode())[:-12],
    "several files": zipped({"a": CLEAN, "b": CLEAN}),
    "3 of its 5 rows are unreadable. Line 4": CLEAN + "a,b,soon,5\n" * 3,
    "--caller and --callee.*'x', 'y', 'start'": "x,y,start\na,b,2024-05-06 10:00:00\n",
    "both named": "caller,caller,callee,start\na,b,c,2024-05-06 10:00:00\n",
    "no header": "1714989600 1 2\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_cause(read, message):
    with pytest.raises(CalltideError, match=message):
        read(REFUSED[message])


def test_a_long_line_after_the_sample_is_refused(read):
    with pytest.raises(CalltideError, match="Line 302 is longer"):
        read(HEADER + FIRST * 300 + "x" * 200_000 + FIRST)


def test_a_workbook_is_measured_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 100_000)
    with pytest.raises(CalltideError, match="unpacked workbook"):
        read(workbook(" " * 200_000))


@pytest.mark.parametrize(
    "option",
    [{"timezone": "BST"}, {"region": "XX"}, {"time_format": "%Y %Q"}, {"encoding": "hex"}, {"caller": 9}],
)
def test_a_bad_option_is_named(read, option):
    with pytest.raises(CalltideError, match="--" + next(iter(option)).replace("_", "-")):
        read(CLEAN, **option)
