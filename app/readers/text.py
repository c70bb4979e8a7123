"""Text files as numbered rows of cells, whatever their compression, encoding and separator."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from calltide.errors import CalltideError
from calltide.readers import limits

Row: TypeAlias = tuple[int, list[str]]
Line: TypeAlias = tuple[int, str]

COMMENT = re.compile(r"\s*(#|%|//|```)")
SPACES = "spaces"
SPACES_OUTSIDE_TIMES = "spaces outside times"
SEPARATORS = ("\t", ";", ",", "|", SPACES_OUTSIDE_TIMES, SPACES)
_WORDS = {
    SPACES: re.compile(r'"[^"]*"|\S+'),
    SPACES_OUTSIDE_TIMES: re.compile(r'"[^"]*"|\d+[-/.]\w+[-/.]\d+ \d+:\S+(?: [AP]M)?|\S+'),
}
_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"PK\x03\x04": "zip",
}
# With more code pages to choose from, a few Western names are too often taken for something else.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030 cp949"
_MAX_LINES_IN_A_CELL = 50


def compression_of(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(8)
    return next((name for magic, name in _COMPRESSIONS.items() if head.startswith(magic)), None)


def open_bytes(path: Path) -> Any:
    match compression_of(path):
        case "gzip":
            return gzip.open(path)
        case "bzip2":
            return bz2.open(path)
        case "xz":
            return lzma.open(path)
        case "zstd":
            import pyarrow

            return pyarrow.input_stream(path, compression="zstd")
        case "zip":
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
                if len(names) != 1:
                    raise CalltideError("it is an archive of several files. Unpack it, or export it as CSV.")
                return archive.open(names[0])
    return path.open("rb")


def detect_encoding(head: bytes) -> str | None:
    """None for what is not text. Lines of ASCII say nothing, and would drown the few that do."""
    import chardet

    telling = b"".join(line for line in head.splitlines(True) if not line.isascii() or 0 in line)
    return chardet.detect(telling, include_encodings=_ENCODINGS.split(), compat_names=False)["encoding"]


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    """A byte that does not fit the encoding is an error only once it is used."""
    return io.TextIOWrapper(open_bytes(path), encoding, errors="surrogateescape")


def lines(path: Path, encoding: str) -> Iterator[Line]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_CHARACTERS + 2), ""), 1):
            line = line.rstrip("\n")
            if len(line) > limits.LINE_CHARACTERS:
                remedy = f"Line {number:,} is longer: check that this is a table of calls."
                limits.enforce(len(line), limits.LINE_CHARACTERS, "characters in a line", remedy)
            yield number, line.replace("\0", "").strip("\ufeff\x1a")


def detect_separator(head: list[Line]) -> str:
    """The one that gives most lines the same number of cells. Spaces are the last resort."""
    unquoted = [(number, re.sub(r'"[^"]*"', '""', line)) for number, line in head]

    def agreement(separator: str) -> float:
        widths = Counter(len(cells) for _, cells in split(unquoted, separator) if len(cells) > 1)
        # Two cells are more often a decimal comma, or a date and a time, than a table.
        votes = max((count if width > 2 else count / 100 for width, count in widths.items()), default=0)
        return votes / 10 if separator in _WORDS else votes + widths[2] * (widths[2] == len(head))

    return max(SEPARATORS, key=agreement)


def split(numbered: Iterable[Line], separator: str) -> Iterator[Row]:
    if separator in _WORDS:
        for number, line in numbered:
            cells = _WORDS[separator].findall(line)
            yield number, [cell.strip('"') for cell in cells] if '"' in line else cells
        return
    source = iter(numbered)
    waiting: list[Line] = []
    while item := (waiting.pop(0) if waiting else next(source, None)):
        number, line = item
        if '"' not in line:
            yield number, line.split(separator)
            continue
        cells = _quoted_cells(line, separator)
        if cells[-1].endswith("\n"):
            waiting.extend(islice(source, _MAX_LINES_IN_A_CELL - len(waiting)))
            cells = _close_quote(line, waiting, separator)
        yield number, cells


def _quoted_cells(text: str, separator: str) -> list[str]:
    """The last cell ends in a line break if its quote is still open."""
    return next(csv.reader([text + "\n"], delimiter=separator, skipinitialspace=True)) or [""]


def _close_quote(line: str, waiting: list[Line], separator: str) -> list[str]:
    """Takes from `waiting` the lines of a cell with line breaks. A stray quote spoils its own line only."""
    text = line
    n_separators = line.count(separator)
    for taken, (_, more) in enumerate(waiting, 1):
        text += "\n" + more
        is_own_row = more.count(separator) >= n_separators >= 2 and re.search(r"\d:\d\d|\d{9}", line)
        if (is_own_row and re.search(r"\d:\d\d|\d{9}", more)) or len(text) > limits.LINE_CHARACTERS:
            break
        cells = _quoted_cells(text, separator)
        if not cells[-1].endswith("\n"):
            del waiting[:taken]
            return cells
    return [line]


def json_container(opening: str) -> str | None:
    """Whether a text that starts so is JSON lines, JSON or neither."""
    first = next((line for line in opening.splitlines() if line.strip() and not COMMENT.match(line)), "")
    with suppress(ValueError, RecursionError):
        record = _decode_json(first.rstrip(" ,"))
        if isinstance(record, dict) and not any(map(_is_records, record.values())):
            return "JSON lines"
    return "JSON" if re.match(r'\s*(\[\s*[{\]]|\{\s*"[^"]*"\s*:)', opening) else None


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and len(item) > 2 for item in value)


def json_lines(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in lines(path, encoding):
        if line.strip() and not COMMENT.match(line):
            try:
                yield number, _decode_json(line.rstrip(" ,"))
            except (ValueError, RecursionError):
                yield number, None


def json_document(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """The records of a JSON array, or of the longest array in an object, as an API returns them."""
    with open_text(path, encoding) as file:
        text = file.read(limits.JSON_DOCUMENT_CHARACTERS + 1)
    remedy = "Write one record per line (JSON lines), which has no limit."
    limits.enforce(len(text), limits.JSON_DOCUMENT_CHARACTERS, "characters of JSON", remedy)
    try:
        document = _decode_json(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise CalltideError(f"it is neither JSON nor JSON lines ({error}).") from error
    if isinstance(document, dict):
        arrays = [value for value in document.values() if _is_records(value)]
        document = max(arrays, key=len, default=[document])
    return enumerate(document, 1)


_decode_json = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode


def json_rows(records: Iterator[tuple[int, Any]]) -> Iterator[Row]:
    """A header of the first records' keys, as row 0, and then a row for each record."""
    first = list(islice(records, 1_000))
    keys = list(dict.fromkeys(key for _, record in first if isinstance(record, dict) for key in record))
    limits.enforce_columns(len(keys))
    yield 0, keys
    for number, record in chain(first, records):
        values = map(record.get, keys) if isinstance(record, dict) else ()
        cells = ["" if value is None else str(value) for value in values]
        yield number, cells if any(cells) else ["unreadable"]
