"""The folder where a build works, and the swap that ends it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from calltide.database.privacy import owner_only
from calltide.errors import CalltideError, StoppedError


class Workspace:
    """One job's files. They outlive a stopped build, and go when another job starts here."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.spill = root / "spill"
        self.job: str | None = None

    def open_job(self, job: str) -> Path:
        self.job = job
        folder = self.root / f"job-{job}"
        for other in set(self.root.glob("job-*")) - {folder}:
            shutil.rmtree(other)
        folder.mkdir(exist_ok=True)
        return folder


@contextmanager
def locked(root: Path) -> Iterator[Workspace]:
    """Work in a folder alone. It is removed after a success or a refusal, and kept for resuming otherwise."""
    workspace = Workspace(root)
    with owner_only():
        root.mkdir(exist_ok=True)
        try:
            lock = FileLock(root / "lock", timeout=0, mode=0o600).acquire()
        except Timeout:
            raise CalltideError("Another build of this file is running. Wait for it to end.") from None
        with lock:
            shutil.rmtree(workspace.spill, ignore_errors=True)
            try:
                yield workspace
            except CalltideError as error:
                holds_other_job = workspace.job is None and any(root.glob("job-*"))
                if not isinstance(error, StoppedError) and not holds_other_job:
                    shutil.rmtree(root, ignore_errors=True)
                raise
            shutil.rmtree(root, ignore_errors=True)


def fingerprint(path: Path) -> tuple[int, ...]:
    """Changes when a file is written or replaced."""
    if not path.exists():
        return ()
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def swap_in(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)
