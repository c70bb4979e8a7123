"""Files that only their owner can read. Each is written in a closed folder, and then moved into place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def drafts_in(folder: Path) -> Iterator[Path]:
    """A closed folder on the same disk, which goes with whatever is left in it."""
    make_folder(folder)
    with TemporaryDirectory(dir=folder, prefix=".calltide-") as drafts:
        yield Path(drafts)


def publish(draft: Path, target: Path) -> Path:
    draft.chmod(0o600)
    return draft.replace(target)


def replace_keeping_access(draft: Path, target: Path) -> None:
    """Whoever the owner let read the target can read its replacement, and nobody else."""
    draft.chmod(0o600)
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    if target.exists() and os.name == "posix" and take_owners(draft, target.stat()):
        shutil.copystat(target, draft)  # Access lists come with it.
        draft.touch()
    draft.replace(target)


def take_owners(path: Path, of: os.stat_result) -> bool:
    """Whether the file now has that group. Without it, the group's permissions would go to other people."""
    for owner in (of.st_uid, -1):
        try:
            os.chown(path, owner, of.st_gid)
        except OSError:
            continue
        return True
    return False
