"""Turns what the user named into a list of files and tables."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from calltide.errors import CalltideError

if TYPE_CHECKING:
    import pyarrow

Source: TypeAlias = "Path | pyarrow.Table"

# What lies beside the logs in a folder: hidden files, lock files, markers, notes and results.
_SKIPPED_PREFIXES = (".", "_", "~$", "readme", "license", "licence", "thumbs.db", "desktop.ini")
_SKIPPED_SUFFIXES = {".md", ".pdf", ".duckdb", ".wal", ".lock", ".crc", ".md5", ".sha256"}


def expand(inputs: Any) -> list[Source]:
    """Files, folders, globs, Arrow tables and data frames, as files in path order and then tables."""
    if isinstance(inputs, str | os.PathLike) or _is_table(inputs) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    files: dict[Path, Path] = {}
    tables = []
    for item in inputs:
        if isinstance(item, str | os.PathLike):
            for path in _files(Path(item).expanduser()):
                files.setdefault(path.resolve(), path)
        else:
            tables.append(_as_arrow(item))
    return [files[key] for key in sorted(files)] + tables


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if path.is_dir():
        found = list(_logs_in(path))
        if not found:
            raise CalltideError(f"The folder {path} holds no call records.")
        return found
    if path.exists():
        raise CalltideError(f"{path} is a pipe or a device. Save the records in a file, and name that.")
    matches = [Path(match) for match in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    found = [file for match in matches for file in ([match] if match.is_file() else _logs_in(match))]
    if not found:
        raise CalltideError(f"No such file: {path}")
    return found


def _logs_in(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        parts = path.relative_to(folder).parts
        is_skipped = any(part.lower().startswith(_SKIPPED_PREFIXES) for part in parts)
        if path.is_file() and not is_skipped and path.suffix.lower() not in _SKIPPED_SUFFIXES:
            yield path


def _is_table(item: Any) -> bool:
    return hasattr(item, "__arrow_c_stream__")


def _as_arrow(item: Any) -> "pyarrow.Table":
    import pyarrow

    if not _is_table(item):
        kind = type(item).__name__
        raise CalltideError(f"An input is a path, an Arrow table or a data frame, and this is a {kind}.")
    try:
        return pyarrow.table(item)
    except (pyarrow.ArrowException, ValueError) as error:
        raise CalltideError(f"The data frame cannot be read: {error}. Give each column one type.") from error
