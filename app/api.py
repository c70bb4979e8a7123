"""The verbs of the command line, as functions. Each imports what it needs when it is called."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import calltide.report  # noqa: F401  Loaded later, this package would replace the function of its name.
from calltide.engine.resources import Resources
from calltide.errors import CalltideError
from calltide.readers.options import ReadOptions
from calltide.settings import parse_settings

if TYPE_CHECKING:
    import duckdb
    import pyarrow

    from calltide.engine.summary import Summary

PathLike = str | os.PathLike[str]
DEFAULT_OUTPUT = "calls.duckdb"


def _path(path: PathLike) -> Path:
    return Path(path).expanduser().resolve()


def _take(options: dict[str, Any], group: Any) -> dict[str, Any]:
    """Remove from `options` the fields of a dataclass, and return those that are set."""
    taken = {field.name: options.pop(field.name, None) for field in fields(group)}
    return {name: value for name, value in taken.items() if value is not None}


def _run(
    inputs: Any,
    target: Path,
    origin: Path | None,
    is_add: bool,
    *,
    only: str | Iterable[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    churn_labels: PathLike | None = None,
    pseudonymise: bool = False,
    key: PathLike | None = None,
    progress: bool = False,
    **options: Any,
) -> "Summary":
    from calltide.engine import pipeline
    from calltide.engine.job import Request
    from calltide.readers.sources import expand

    read_options, resources = _take(options, ReadOptions), Resources(**_take(options, Resources))
    chosen = parse_settings({**(settings or {}), **(options.pop("set", None) or {}), **options})
    sources = expand(inputs)
    if not sources and read_options:
        flag = "--" + min(read_options).replace("_", "-")
        raise CalltideError(
            f"{flag} says how to read input files. To change it, build from those files again."
        )
    names = only.split(",") if isinstance(only, str) else only or []
    request = Request(
        target=target,
        sources=sources,
        origin=origin,
        is_add=is_add,
        only=sorted({name.strip() for name in names}) or None,
        settings=chosen,
        read_options=read_options,
        churn_labels=_path(churn_labels) if churn_labels else None,
        pseudonymise=pseudonymise,
        key=_path(key) if key else None,
        resources=resources,
    )
    return pipeline.run(request, progress)


def build(inputs: Any = (), output: PathLike | None = None, **options: Any) -> "Summary":
    """Analyse call records into one results file.

    `inputs` are files, folders, globs, Arrow tables or data frames. With none, or with a results file, that
    file is recomputed from the rows stored in it. The options are the command's, such as `only="rpis"`,
    `timezone="UTC"` and `settings={"min_gaps": 100}`. `progress=True` shows progress bars.
    """
    from calltide.database.store import is_database

    items = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    origin = None if items else _path(output or DEFAULT_OUTPUT)
    if len(items) == 1 and isinstance(items[0], str | os.PathLike) and is_database(_path(items[0])):
        origin = _path(items.pop())
    return _run(items, _path(output or origin or DEFAULT_OUTPUT), origin, False, **options)


def add(database: PathLike, inputs: Any, **options: Any) -> "Summary":
    """Add new or late call records to a results file, and update all that it holds."""
    return _run(inputs, _path(database), _path(database), True, **options)


def connect(database: PathLike | None = None, read_only: bool = True) -> "duckdb.DuckDBPyConnection":
    """A connection to a results file, or to none, with the UDFs registered."""
    from calltide.database.store import open_results

    return open_results(_path(database) if database else None, read_only)


def query(database: PathLike, sql: str) -> "pyarrow.Table":
    """Run SQL on a results file, read-only. It may call the UDFs."""
    from calltide.outputs.querying import executed

    with executed(_path(database), sql) as result:
        return result.to_arrow_table()


def export(
    database: PathLike, folder: PathLike, format: str = "parquet", aggregates: bool = False
) -> list[Path]:
    """Write the results as `parquet` or `csv` files, or RPI trees as `graphml`. Returns the files."""
    from calltide.outputs.exporting import export_results

    return export_results(_path(database), _path(folder), format, aggregates)


def report(
    database: PathLike, port: int | None = None, no_browser: bool = False, html: PathLike | None = None
) -> None:
    """Serve the report on this machine until stopped, or write its summary pages to the file `html`."""
    if html:
        from calltide.report.static import write_html

        write_html(_path(database), _path(html))
    else:
        from calltide.report.server import serve

        serve(_path(database), port, not no_browser)


def simulate(output: PathLike, **options: Any) -> Path:
    """Write a simulated call log as Parquet or CSV. The options are the command's."""
    from calltide.simulation.options import Simulation, write_simulation

    write_simulation(_path(output), Simulation(**options))
    return _path(output)


def demo(output: PathLike = "demo.duckdb", no_report: bool = False, **report_options: Any) -> None:
    """Simulate a small log, build it, print the summary and open the report."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        print(build(simulate(Path(folder) / "sample.parquet"), output, progress=True), flush=True)
    if not no_report:
        report(output, **report_options)
