"""The folder beside the target where a build works, and the swap that ends it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from calltide.errors import CalltideError, StoppedError
from calltide.privacy import owner_only


class Workspace:
    """One job's files. They outlive a stopped build, and go when another job takes the target."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.root = target.with_name(f"{target.name}.calltide-work")
        self.spill = self.root / "spill"
        self.job: str | None = None

    def open_job(self, job: str) -> Path:
        self.job = job
        for other in self.root.glob("job-*"):
            if other.name != f"job-{job}":
                shutil.rmtree(other)
        folder = self.root / f"job-{job}"
        folder.mkdir(exist_ok=True)
        return folder

    def publish(self, draft: Path) -> None:
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(self.target)


def fingerprint(path: Path) -> tuple[int, ...]:
    """Changes when a file is written or replaced."""
    if not path.exists():
        return ()
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def workspace_for(target: Path) -> Iterator[Workspace]:
    """Take the target's lock. The folder is removed after a success or a refusal, and kept otherwise."""
    if not target.parent.is_dir():
        raise CalltideError(f"The folder {target.parent} does not exist.")
    workspace = Workspace(target)
    with owner_only():
        workspace.root.mkdir(exist_ok=True)
        try:
            lock = FileLock(workspace.root / "lock", timeout=0, mode=0o600).acquire()
        except Timeout:
            raise CalltideError(f"Another build of {target} is running. Wait for it to end.") from None
        with lock:
            shutil.rmtree(workspace.spill, ignore_errors=True)
            try:
                yield workspace
            except CalltideError as error:
                holds_other_job = workspace.job is None and any(workspace.root.glob("job-*"))
                if not isinstance(error, StoppedError) and not holds_other_job:
                    shutil.rmtree(workspace.root, ignore_errors=True)
                raise
            shutil.rmtree(workspace.root, ignore_errors=True)
