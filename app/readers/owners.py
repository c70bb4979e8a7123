"""Whose phone a log is from, where no column says."""

import re
from collections.abc import Sequence
from pathlib import Path

from calltide.errors import CalltideError
from calltide.readers.containers import name_of

_EXTENSIONS = r"(?i)(\.(csv|tsv|txt|tab|dat|log|jsonl?|ndjson|parquet|xlsx?))?(\.(gz|bz2|xz|zst|zip))?$"


def find_owners(paths: Sequence[Path]) -> list[str]:
    """The logs ann/calls.csv and bob/calls.csv must not become those of one person named calls."""
    names = [path.name for path in paths if re.search("(?i)call|log|export", path.name)]
    if len(names) > 1 and len(set(names)) == 1:
        raise CalltideError(
            f"The owner of a phone's log is its file's name, and {len(names)} files are named {names[0]}. "
            "Name each after its owner, or name a column with --owner."
        )
    return [re.sub(_EXTENSIONS, "", name_of(path)) for path in paths]
