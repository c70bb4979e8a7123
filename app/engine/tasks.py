"""Work on input files, done once: each result is kept in the job's folder for a resumed build."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from calltide.database.session import Connection
from calltide.engine.progress import Progress

Task = Callable[[Connection, Any], Any]
TaskMap = Callable[[Task, Sequence[Any]], Iterable[Any]]


class RememberedTasks:
    """Runs tasks through `task_map`. A job makes the same calls in the same order each time it is run."""

    def __init__(self, task_map: TaskMap, folder: Path, progress: Progress) -> None:
        self.task_map = task_map
        self.folder = folder
        self.progress = progress
        self.n_calls = 0

    def __call__(self, task: Task, items: Sequence[Any]) -> list[Any]:
        self.n_calls += 1
        notes = [self.folder / f"{self.n_calls}-{index}.pickle" for index in range(len(items))]
        waiting = {note: item for note, item in zip(notes, items, strict=True) if not note.exists()}
        with self.progress.bar("reading", len(notes), len(notes) - len(waiting)) as bar:
            for note, result in zip(waiting, self.task_map(task, list(waiting.values())), strict=True):
                note.with_suffix(".partial").write_bytes(pickle.dumps(result))
                note.with_suffix(".partial").replace(note)
                bar.finish_part()
        return [pickle.loads(note.read_bytes()) for note in notes]
