"""Text files as numbered rows of cells, whatever their compression, encoding and separator."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from calltide.errors import CalltideError
from calltide.readers import limits

Row: TypeAlias = tuple[int, list[str]]
Arrow: TypeAlias = Any  # A table of pyarrow, which takes long enough to import that Parquet goes without.

COMMENT = r"^\s*(#|%|//|```)"
SPACES, SPACES_OUTSIDE_TIMES, WHOLE_LINES = " ", "  ", "\x1f"
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
UNDECODED = "\uffff"  # Stands for a byte outside the encoding, which matters only in a column that is read.
codecs.register_error("undecoded", lambda error: (UNDECODED, error.end))
# With more code pages to choose from, a few Western names are too often taken for something else.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030 cp949"
_MOST_LINES_IN_A_CELL = 50


def _unzip(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
        if len(names) != 1:
            raise CalltideError("it is an archive of several files. Unpack it, or export it as CSV.")
        return archive.open(names[0])


def _unzstd(path: Path) -> Any:
    import pyarrow

    return pyarrow.input_stream(path.open("rb"), compression="zstd")


def open_bytes(path: Path) -> Any:
    with path.open("rb") as file:
        magic = file.read(3)
    openers: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
    opener = (openers | {b"\x28\xb5\x2f": _unzstd, b"PK\x03": _unzip}).get(magic)
    return opener(path) if opener else path.open("rb")


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(open_bytes(path), encoding, errors="undecoded")


def detect_encoding(path: Path) -> str:
    """Lines of ASCII say nothing, and would drown the few that do."""
    import chardet

    with open_bytes(path) as file:
        lines = file.read(1 << 21).splitlines(True)
    telling = b"".join(line for line in lines if not line.isascii() or 0 in line)
    if found := chardet.detect(telling, include_encodings=_ENCODINGS.split(), compat_names=False)["encoding"]:
        return found
    raise CalltideError(
        "it is not text, Parquet or an Excel workbook. Unpack it, export it as CSV, or give --encoding."
    )


def blocks(path: Path, encoding: str, size: int) -> Iterator[tuple[range, str]]:
    """Runs of whole lines, of about `size` characters, with their numbers. None ends inside a quoted cell."""
    most, lines = limits.LINE_CHARACTERS, range(1)
    with open_text(path, encoding) as file:
        while block := file.read(size) + file.readline(most + 2):
            is_open = '"' in block and block.count('"') % 2
            for _ in range(_MOST_LINES_IN_A_CELL):
                more = file.readline(most + 2) if is_open else ""
                block, is_open = block + more, is_open ^ more.count('"') % 2
            block = block.replace("\0", "").replace("\ufeff", "").replace("\x1a", "")
            block += "" if block.endswith("\n") else "\n"
            lines = range(lines.stop, lines.stop + block.count("\n"))
            if any(block.find("\n", at, at + most // 2) < 0 for at in range(0, len(block), most // 2)):
                for number, line in zip(lines, block.split("\n"), strict=False):
                    remedy = f"Line {number:,} is longer: check that this is a table of calls."
                    limits.enforce(len(line), most, "characters in a line", remedy)
            yield lines, block


def detect_separator(block: str, is_list: bool) -> str:
    """The one that gives most lines the same number of cells. Spaces are the last resort."""
    lines = [re.sub(r'"[^"]*"', '""', line) for line in block.split("\n", 200)[:200] if line.strip()][:60]
    head = "\n".join([line for line in lines if not re.match(COMMENT, line)] or lines)

    def agreement(separator: str) -> float:
        widths = Counter(
            line.count(separator[0]) + 1 for line in _regular(head, separator, '"_"').split("\n")
        )
        # In a log, two cells are more often a decimal comma, or a date and a time, than a table.
        votes = [n if width > 2 or is_list else n / 100 for width, n in widths.items() if width > 1]
        return max(votes, default=0) / (1 if separator in SEPARATORS else 10)

    return max([*SEPARATORS, SPACES_OUTSIDE_TIMES, SPACES], key=agreement)


def _regular(block: str, separator: str, quoted_time: str = r'"\g<0>"') -> str:
    """Takes out the padding that CSV does not allow, so that runs of spaces become one separator."""
    if separator in SEPARATORS:
        if "'" in block:  # Operators put cells in apostrophes, to keep a spreadsheet off them.
            block = re.sub(
                f"'(?<![^{separator}\\n]')([^'{separator}\\n]*)'(?![^{separator}\\n])", r"\1", block
            )
        return re.sub(f'[{separator}] +"', separator + '"', block) if ' "' in block else block
    if separator == WHOLE_LINES:
        return block
    block = block.replace("\t", " ")
    block = re.sub("  +", " ", block) if "  " in block else block
    block = block.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    if separator == SPACES_OUTSIDE_TIMES and ":" in block:
        return re.sub(r'(?<!\S)\d+[-/.]\w+[-/.]\d+ \d+:[^\s"]+(?: [AP]M)?(?!\S)', quoted_time, block)
    return block


def _cells(line: str, separator: str) -> list[str]:
    """The last cell ends in a line break if its quote is still open."""
    return next(csv.reader([line + "\n"], delimiter=separator[0])) or [""]


def _row_on_each_line(block: str, separator: str) -> list[str]:
    """Joins the lines of a cell with line breaks, and leaves blanks. A stray quote spoils only its line."""
    lines = block.split("\n")[:-1]

    def is_open(line: str) -> bool:
        return '"' in line and _cells(line, separator)[-1].endswith("\n")

    def is_row(line: str) -> bool:
        return line.count(separator[0]) >= 2 and bool(re.search(r"\d:\d\d|\d{9}", line))

    for at, line in enumerate(lines):
        if is_open(line):
            lines[at] = re.sub(f'["{separator}]', "_", line)
            for end in range(at + 1, min(at + _MOST_LINES_IN_A_CELL, len(lines))):
                joined = " ".join([line, *lines[at + 1 : end + 1]])
                if (is_row(line) and is_row(lines[end])) or len(joined) > limits.LINE_CHARACTERS:
                    break
                if not is_open(joined):
                    lines[at : end + 1] = [joined] + [""] * (end - at)
                    break
    return lines


def first_rows(path: Path, encoding: str, separator: str) -> Iterator[Row]:
    for numbers, block in blocks(path, encoding, 1 << 14):
        for number, line in zip(
            numbers, _row_on_each_line(_regular(block, separator), separator), strict=True
        ):
            yield number, _cells(line, separator)


def split(numbers: range, block: str, separator: str, usual_width: int, width: int) -> Arrow:
    """The block as `as_table` gives it. Rows that have not the usual number of cells are filled up."""
    import numpy
    import pyarrow

    ragged: list[Row] = []

    def set_aside(row: Any) -> str:
        ragged.append((numbers[row.number - 1], _cells(row.text, separator)))
        return "skip"

    block, names = _regular(block, separator), [f"c{column}" for column in range(usual_width)]
    table = _parse(block, names, separator, set_aside)
    if len(table) + len(ragged) < len(numbers):  # A quote has run on into the next line.
        ragged.clear()
        table = _parse("\n".join(_row_on_each_line(block, separator)) + "\n", names, separator, set_aside)
    lines = numpy.delete(numpy.arange(numbers.start, numbers.stop), [n - numbers.start for n, _ in ragged])
    parts = [table.append_column("line", integers(lines)), as_table(ragged, width)]
    return pyarrow.concat_tables(parts, promote_options="default")


def integers(values: Any, repeats: int = 1) -> Arrow:
    """As `pyarrow.array` does, but without importing pandas."""
    import numpy
    import pyarrow

    array = numpy.tile(numpy.asarray(values, "int64"), repeats)
    return pyarrow.Array.from_buffers(pyarrow.int64(), len(array), [None, pyarrow.py_buffer(array)])


def as_table(rows: Iterable[Row], width: int) -> Arrow:
    """Columns `line`, `n_cells`, and `c0` to `c{width}`, of which the last holds all the surplus cells."""
    text, padding = io.StringIO(), [""] * width
    csv.writer(text).writerows(
        [line, len(cells), *(cells + padding)[:width], "".join(cells[width:])]
        for line, cells in [(0, []), *rows]
    )
    return _parse(text.getvalue(), ["line", "n_cells", *(f"c{n}" for n in range(width + 1))], ",", None)


def _parse(text: str, names: list[str], separator: str, on_ragged_row: Any) -> Arrow:
    import pyarrow.csv

    data = text.encode(errors="replace")
    quote = separator != WHOLE_LINES and '"'
    types = {name: "string" if name.startswith("c") else "int64" for name in names}
    return pyarrow.csv.read_csv(
        pyarrow.py_buffer(data),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator[0],
            quote_char=quote,
            ignore_empty_lines=False,
            invalid_row_handler=on_ragged_row,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True
        ),
    )
