"""A build from start to end: load the inputs into a draft, run the steps, and swap the draft in."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import duckdb

from calltide.database import store
from calltide.database.objects import attach_users_objects, copy_users_objects
from calltide.database.session import Connection, first_line, limit_memory, open_session, value
from calltide.engine import seals
from calltide.engine.catalog import use_results
from calltide.engine.intake import load, new_sources
from calltide.engine.job import Earlier, Job, Request, resolve
from calltide.engine.planning import with_checks
from calltide.engine.progress import Progress
from calltide.engine.runner import Runner
from calltide.engine.sql_files import Step
from calltide.engine.summary import Summary, summarise
from calltide.engine.workspace import Workspace, fingerprint, locked, swap_in
from calltide.errors import StoppedError
from calltide.readers.sources import WORK_SUFFIX

ROW_BYTES = 20  # Between those of compressed and of plain files.


def run(request: Request, show_progress: bool) -> Summary:
    target = request.target
    store.check_name(target)
    with locked(target.with_name(target.name + WORK_SUFFIX)) as workspace:
        try:
            store.settle_log(target)
            before = fingerprint(target)
            with store.explaining_damage(request.origin or target):
                draft, summary = write_within_memory(request, workspace, show_progress)
            if draft:
                swap_in(draft, target, before)
        except duckdb.OutOfMemoryException as error:
            raise StoppedError(f"Out of memory. Raise --memory-limit. {first_line(error)}") from error
        except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise StoppedError(first_line(error)) from error
    return summary


def write_within_memory(
    request: Request, workspace: Workspace, show_progress: bool
) -> tuple[Path | None, Summary]:
    """Resumes once for each step that runs out of memory, and gives that step one thread.

    On several, DuckDB may fail to move millions of groups to the disk in time.
    """
    cramped: set[str] = set()
    while True:
        n_cramped = len(cramped)
        try:
            with open_session(request.resources.threads, workspace.spill) as con:
                return write_draft(con, request, workspace, show_progress, cramped)
        except duckdb.OutOfMemoryException:
            if len(cramped) == n_cramped:
                raise


def write_draft(
    con: Connection, request: Request, workspace: Workspace, show_progress: bool, cramped: set[str]
) -> tuple[Path | None, Summary]:
    """Returns the finished draft, or None if the target holds all the inputs already."""
    memory = limit_memory(con, request.resources.memory_limit)
    job = resolve(con, request)
    progress = Progress([each.name for each in job.steps if each.kind == "table"], show_progress)
    with ExitStack() as stack:
        if request.resources.scheduler:
            from calltide.engine.scheduler import cluster_runner

            runner: Runner = stack.enter_context(cluster_runner(con, memory, progress, request, workspace))
        else:
            runner = Runner(con, memory, progress)

        sources, skipped = new_sources(con, job, runner)
        has_news = sources or request.side_files or request.settings
        if job.can_keep_rows and not (has_news or is_behind(con, job.wanted)):
            con.execute("use previous")
            return None, summarise(con, job, skipped)

        others = [request.target, request.origin, *request.side_files.values()]
        identity = job.identity(
            list(sources), [fingerprint(path) for path in others if isinstance(path, Path)]
        )
        folder = workspace.open_job(identity)
        draft = open_draft(con, job, folder)
        runner.open_job(identity, folder, job.is_incremental, cramped)
        if not runner.journal.parts_of("stored_records"):
            load(con, job, runner, sources)
        shutil.rmtree(runner.staging, ignore_errors=True)
        finish(con, job, runner, run_steps(job, runner), folder)
        summary = summarise(con, job, skipped)
        con.execute("checkpoint results; use memory; detach results")
    return draft, summary


def copy_of(con: Connection, file: Earlier, copy: Path) -> Path:
    """A process loses its lock on a file when it closes any descriptor of it, so the lock is taken again."""
    con.execute(f"detach {file.name}")
    shutil.copyfile(file.path, copy)
    store.attach(con, file.path, file.name)
    return copy


def open_draft(con: Connection, job: Job, folder: Path) -> Path:
    """Attach the draft as `results`. It starts empty, or as a copy of the target."""
    draft, partial = folder / "draft", folder / "partial" / "draft"
    if not draft.exists():
        shutil.rmtree(partial.parent, ignore_errors=True)
        partial.parent.mkdir()
        if job.previous and job.is_incremental:
            copy_of(con, job.previous, partial)
        else:
            new = (
                each.stat().st_size // ROW_BYTES if isinstance(each, Path) else len(each)
                for each in job.request.sources
            )
            store.attach_draft(
                con, partial, sum(new) + (store.count_rows(con, job.origin.name) if job.origin else 0)
            )
            con.execute("checkpoint results; detach results")
        partial.replace(draft)
    if not job.is_incremental:  # No row is deleted, and merging row groups would leave holes in the file.
        con.execute("set max_vacuum_tasks = 0")
    store.attach_draft(con, draft)
    use_results(con)
    return draft


def is_behind(con: Connection, steps: list[Step]) -> bool:
    query = "select exists (from previous.internal.tables_behind where name in ?)"
    return value(con, query, [each.name for each in steps])


def run_steps(job: Job, runner: Runner) -> list[Step]:
    """Returns those that are now up to date: all, unless `add --only` could leave some as they were."""
    changes = runner.changes
    steps = job.wanted if changes else job.steps
    runner.run_all(with_checks(steps, job.is_incremental))
    if changes and steps != job.steps and changes.shifts_meanings():
        rest = [each for each in job.steps if each not in steps]
        changes.behind |= {each.name for each in rest}
        runner.run_all(
            [each for each in with_checks(job.steps, True) if each.place == "inline" or each in rest]
        )
        steps = job.steps
    if steps != job.wanted:
        job.request.notices.append(
            "Every table was updated in spite of --only, because the others could not be kept."
        )
    return steps


def finish(con: Connection, job: Job, runner: Runner, current: list[Step], folder: Path) -> None:
    """Record how the draft was made. A user's objects come last, so that no step takes one for its own."""
    if runner.journal.parts_of("the file"):
        return
    lender = None if job.is_incremental else job.lender
    if lender:
        (folder / "theirs.wal").unlink(missing_ok=True)
        attach_users_objects(con, copy_of(con, lender, folder / "theirs"), lender.recipe)
    with runner.journal.entry("the file"):
        recipe = job.recipe._replace(calls_dir=runner.calls_dir)
        store.write_recipe(con, recipe)
        note_tables_behind(
            con, [each for each in job.steps if each not in current and each.kind in ("table", "view")]
        )
        seals.seal(con, current)
        if lender:
            copy_users_objects(con)
    runner.journal.save()


def note_tables_behind(con: Connection, steps: list[Step]) -> None:
    stored = [[each.name, each.place == "main"] for each in steps if each.place != "inline"]
    con.execute("delete from internal.tables_behind where name not in ?", [[name for name, _ in stored]])
    if stored:
        con.executemany(
            "insert into internal.tables_behind select $1, $2, max(day) from previous.main.days"
            " having $1 not in (select name from internal.tables_behind)",
            stored,
        )
