"""Whose phone a log is from, where no column says. Two people must never become one."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from calltide.readers.containers import name_of
from calltide.readers.vocabulary import FILE_NAMES

_PLACE = (
    "_place"  # In a reading: stands for the folder of a log that has its owner's name, without naming it.
)


def find_owners(
    paths: Sequence[Path], earlier: Sequence[dict[str, str]], is_owner: Callable[[str], bool]
) -> list[tuple[str, dict[str, str]]]:
    """Each log's owner, and a note for its reading. The owner is the nearest name in its path that is one."""
    paths = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    # Files named 20240521 are days only if none of the others is some other number.
    stems = [re.sub(FILE_NAMES["extensions"], "", name_of(path)) for path in paths]
    are_days = all(re.fullmatch(FILE_NAMES["day"], stem) for stem in stems if stem.isdigit())
    trails = [_trail(path, stem, are_days) for path, stem in zip(paths, stems, strict=True)]
    namesakes = defaultdict(set)
    for trail in trails:
        namesakes[next(iter(trail.values()))].add(tuple(trail.values()))
    places = {reading[_PLACE] for reading in earlier if _PLACE in reading}
    owners = []
    for path, trail in zip(paths, trails, strict=True):
        names, (holder, *above) = tuple(trail.values()), trail
        place = hashlib.sha256(str(above[0].stat().st_ino if above else 0).encode()).hexdigest()[:12]
        rivals = namesakes[names[0]] - {names}
        depth = next(n for n in range(1, 99) if all(rival[:n] != names[:n] for rival in rivals))
        joined, folder = "/".join(reversed(names[: max(depth, 2)])), names[: max(depth, 2)][-1]
        if rivals:
            is_shared = sum(folder in each for group in namesakes.values() for each in group) > 1
            owner = joined if is_shared or (earlier and is_owner(joined)) else folder
        elif earlier and is_owner(folder) and [*holder.parent.iterdir()] == [holder]:
            owner = folder
        else:
            owner = (
                joined
                if earlier and (is_owner(joined) or (places and place not in places and is_owner(names[0])))
                else names[0]
            )
        if owner == names[0] or re.fullmatch(FILE_NAMES["phone_number"], names[0]):
            owners.append(
                (names[0], {"owner": f"the {'file' if holder == path else 'folder'}'s name", _PLACE: place})
            )
        else:
            owners.append((owner, {"owner": "the folder that tells files apart"}))
    return owners


def _trail(path: Path, stem: str, are_days: bool) -> dict[Path, str]:
    """The file and the folders above it, nearest first, that have names other than dates and common words."""
    trail: dict[Path, str] = {}
    for each, name in [(path, stem), *((folder, name_of(folder)) for folder in path.parents)]:
        name = re.sub(FILE_NAMES["dated"], "", name)
        kinds = ["common", *["day"] * (are_days or each != path), *["period"] * bool(trail)]
        if not any(re.fullmatch(FILE_NAMES[kind], name) for kind in kinds):
            trail[each] = name
    return trail or {path: stem}
