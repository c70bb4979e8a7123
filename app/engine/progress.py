"""Progress bars with the time left, on standard error."""

import sys
from types import TracebackType

from tqdm import tqdm

QUIET_SECONDS = 1.0  # Quicker work shows no bar of its own.


class Bar:
    """The parts of one piece of work. A UDF's rows move the bar within a part."""

    def __init__(self, name: str, n_parts: int, n_finished: int, shown: bool) -> None:
        self.n_finished = n_finished
        self.meter = tqdm(
            desc=name,
            total=n_parts,
            initial=n_finished,
            disable=not shown,
            delay=QUIET_SECONDS,
            mininterval=0.2 if sys.stderr.isatty() else 10,
            miniters=0,
            smoothing=0,
            bar_format="{desc:<34} {percentage:3.0f}%|{bar:24}| {elapsed} gone, {remaining} left",
        )

    def within_part(self, share: float) -> None:
        self.meter.update(max(0, min(self.n_finished + share, self.meter.total) - self.meter.n))

    def finish_part(self) -> None:
        self.n_finished += 1
        self.within_part(0)

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.meter.close()


class Progress:
    """Numbers the bars of a build."""

    def __init__(self, names: list[str], shown: bool) -> None:
        self.names = names
        self.shown = shown

    def bar(self, name: str, n_parts: int, n_finished: int = 0) -> Bar:
        if name in self.names:
            name = f"{self.names.index(name) + 1}/{len(self.names)} {name}"
        return Bar(name, n_parts, n_finished, self.shown)
