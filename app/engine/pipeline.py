"""A build from start to end: load the inputs into a draft, run the steps, and swap the draft in."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import duckdb

from calltide.database import store
from calltide.database.objects import attach_users_objects, copy_users_objects
from calltide.database.session import Connection, column, first_line, limit_memory, open_session, value
from calltide.engine import loading, seals, side_files
from calltide.engine.catalog import define, use_results
from calltide.engine.job import Earlier, Job, Request, resolve
from calltide.engine.numbering import Numbering
from calltide.engine.planning import with_checks
from calltide.engine.progress import Progress
from calltide.engine.runner import Runner
from calltide.engine.sql_files import Step
from calltide.engine.steps import step
from calltide.engine.summary import Summary, summarise
from calltide.engine.tasks import RememberedTasks
from calltide.engine.workspace import Workspace, fingerprint, locked, swap_in
from calltide.errors import StoppedError
from calltide.readers.owners import Stored
from calltide.readers.sources import WORK_SUFFIX, Source
from calltide.readers.staging import Staged, stage_all
from calltide.settings import with_defaults

ROW_BYTES = 20  # Between those of compressed and of plain files.


def run(request: Request, show_progress: bool) -> Summary:
    target = request.target
    store.check_name(target)
    with locked(target.with_name(target.name + WORK_SUFFIX)) as workspace:
        try:
            store.settle_log(target)
            before = fingerprint(target)
            with (
                store.explaining_damage(request.origin or target),
                open_session(request.resources.threads, workspace.spill) as con,
            ):
                draft, summary = write_draft(con, request, workspace, show_progress)
            if draft:
                swap_in(draft, target, before)
        except duckdb.OutOfMemoryException as error:
            raise StoppedError(
                f"Out of memory. Raise --memory-limit or lower --threads. {first_line(error)}"
            ) from error
        except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise StoppedError(first_line(error)) from error
    return summary


def write_draft(
    con: Connection, request: Request, workspace: Workspace, show_progress: bool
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
        runner.open_job(identity, folder, job.is_incremental)
        if not runner.finished_parts("stored_records"):
            load(con, job, runner, sources)
        shutil.rmtree(runner.staging, ignore_errors=True)
        finish(con, job, runner, run_steps(job, runner), folder)
        summary = summarise(con, job, skipped)
        con.execute("checkpoint results; use memory; detach results")
    return draft, summary


def new_sources(con: Connection, job: Job, runner: Runner) -> tuple[dict[int, Source], list[str]]:
    """The inputs that the file does not hold yet, by their ids, and the names of the others."""
    known = set(column(con, f"select source_id from {job.origin.name}.sources") if job.origin else [])
    new, repeated = {}, []
    for id_, source in zip(
        runner.map_tasks(loading.source_id, job.request.sources), job.request.sources, strict=True
    ):
        stored_as = loading.keyed(id_, job.key)
        if known & {id_, stored_as} or stored_as in new:
            repeated.append(str(source) if isinstance(source, Path) else "a table")
        else:
            new[stored_as] = source
    return new, repeated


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
    if runner.finished_parts("the file"):
        return
    lender = None if job.is_incremental else job.lender
    if lender:
        (folder / "theirs.wal").unlink(missing_ok=True)
        attach_users_objects(con, copy_of(con, lender, folder / "theirs"), lender.recipe)
    with runner.commit_as("the file"):
        recipe = job.recipe._replace(calls_dir=runner.calls_dir)
        store.write_recipe(con, recipe)
        note_tables_behind(
            con, [each for each in job.steps if each not in current and each.kind in ("table", "view")]
        )
        seals.seal(con, current)
        if lender:
            copy_users_objects(con)


def note_tables_behind(con: Connection, steps: list[Step]) -> None:
    stored = [[each.name, each.place == "main"] for each in steps if each.place != "inline"]
    con.execute("delete from internal.tables_behind where name not in ?", [[name for name, _ in stored]])
    if stored:
        con.executemany(
            "insert into internal.tables_behind select $1, $2, max(day) from previous.main.days"
            " having $1 not in (select name from internal.tables_behind)",
            stored,
        )


def stage(con: Connection, job: Job, runner: Runner, sources: dict[int, Source]) -> dict[int, Staged]:
    if not sources:
        return {}
    stored = Stored(key=job.key)
    if job.origin:
        rows = con.execute(f"select source, reading from {job.origin.name}.sources").fetchall()
        earlier = [(name, json.loads(reading)) for name, reading in rows]
        stored = Stored(earlier, job.key, loading.owner_test(con, job.origin.name, job.key))
    runner.staging.mkdir(exist_ok=True)
    tasks = RememberedTasks(runner.map_tasks, runner.staging, runner.progress)
    files = stage_all(
        list(sources.values()), job.read_options, runner.staging, tasks, stored, job.usual_options
    )
    return dict(zip(sources, files, strict=True))


def load(con: Connection, job: Job, runner: Runner, sources: dict[int, Source]) -> None:
    """Read the new sources, and store their rows after the origin's, in one transaction."""
    staged = stage(con, job, runner, sources)
    for name in ("pseudonym", "is_pseudonym", "length_class"):
        define(con, step(name))
    origin, is_pseudonymised = job.origin, job.recipe.key_id is not None
    numbering = Numbering(
        con,
        replace(job.read_options, region=job.read_options.region or job.usual_options.region),
        job.key,
        is_pseudonymised,
        origin_is_pseudonymised=bool(origin and origin.recipe.key_id),
        respells=bool(origin and origin.recipe.read_options != job.recipe.read_options),
    )
    with runner.commit_as("stored_records"), runner.progress.bar("storing", 1) as bar:
        taken_over = origin.name if origin and not job.is_incremental else None
        if not job.is_incremental:
            loading.create_tables(con)
            has_salt = job.previous and "internal.link_salt" in job.previous.recipe.objects
            loading.keep_link_salt(con, "previous" if has_salt else None)
        if taken_over:
            side_files.take_over(numbering, taken_over, "given_numbers", "given_churn")
        numbering.assign_keys(taken_over, loading.parties(staged) if staged else None)
        old = [loading.stored_records(con, taken_over, numbering)] if taken_over else []
        if job.is_incremental:
            old = ["select * exclude (day) from previous.internal.records"]
        new = [loading.staged_records(con, staged, job.key)] if staged else []
        if taken_over:
            side_files.take_over(numbering, taken_over, "given_attributes")
        for option, given in job.request.side_files.items():
            side_files.store(numbering, option, given)
        loading.set_undated_records(con, old + new)
        loading.write_settings(con, with_defaults(job.recipe.settings))
        if runner.changes and not runner.changes.has_changed("settings"):
            if new:
                loading.set_undated_records(con, new, is_pseudonymised)
                runner.insert(step("stored_records"))
        else:
            loading.set_undated_records(con, old + new, is_pseudonymised)
            runner.load(step("stored_records"))
        bar.finish_part()
