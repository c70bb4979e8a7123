"""Writes each source as a Parquet file of parsed rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calltide.readers.options import ReadOptions


@dataclass(frozen=True)
class Staged:
    name: str
    path: Path
    rows: int
    has_local_time: bool
    reading: dict[str, str]


def stage(con: Any, job: Any) -> Staged:
    source, path = job
    if not isinstance(source, Path):
        rows = con.from_arrow(source)
    elif source.suffix == ".parquet":
        rows = con.read_parquet(str(source))
    else:
        rows = con.read_csv(str(source), all_varchar=True)
    start = "start" if "start" in rows.columns else "started_at"
    duration = next((c for c in ("duration", "duration_s") if c in rows.columns), "null")
    cell = "cell" if "cell" in rows.columns else "null"
    rows.project(f"""row_number() over () + 1 as line, caller::varchar as caller, callee::varchar as callee,
        null::boolean as logged_by_caller, {start}::timestamp as instant, {start}::timestamp as started_at,
        {duration}::double as duration_s, {cell}::varchar as cell, false as is_text,
        case when {duration}::double <= 0 then 'unanswered' end as reason""").write_parquet(str(path))
    count = con.execute("select count(*) from read_parquet(?)", [str(path)]).fetchone()[0]
    return Staged(source.name if isinstance(source, Path) else "table", path, count, True, {})


def stage_all(
    sources: Sequence[Any], options: ReadOptions, folder: Path, run: Callable, earlier: Sequence = ()
) -> list[Staged]:
    return run(stage, [(source, folder / f"{i}.parquet") for i, source in enumerate(sources)])
