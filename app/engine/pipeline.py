"""A build from start to end: load the inputs into a draft, run the steps, and swap the draft in."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import duckdb

from calltide.database import store
from calltide.database.session import Connection, column, limit_memory, open_session, value
from calltide.database.udfs import Udfs
from calltide.engine import loading
from calltide.engine.catalog import define, use_results
from calltide.engine.changes import among
from calltide.engine.job import Job, Request, resolve
from calltide.engine.partitions import WHOLE
from calltide.engine.progress import Progress
from calltide.engine.runner import Runner
from calltide.engine.steps import step
from calltide.engine.summary import Summary, exclusion_counts, summarise
from calltide.engine.tasks import RememberedTasks
from calltide.engine.workspace import Workspace, fingerprint, locked, swap_in
from calltide.errors import CalltideError, StoppedError
from calltide.readers.sources import Source
from calltide.readers.staging import stage_all
from calltide.settings import with_defaults


def run(request: Request, show_progress: bool) -> Summary:
    if not request.target.parent.is_dir():
        raise CalltideError(f"The folder {request.target.parent} does not exist.")
    with locked(request.target.with_name(f"{request.target.name}.calltide-work")) as workspace:
        try:
            store.settle_log(request.target)
            before = fingerprint(request.target)
            with open_session(request.resources.threads, workspace.spill) as con:
                draft, summary = write_draft(con, resolve(con, request), workspace, show_progress)
            if fingerprint(request.target) != before:
                raise CalltideError(f"{request.target} was changed during the build, so it is left as it is.")
            if draft:
                swap_in(draft, request.target)
        except duckdb.OutOfMemoryException as error:
            raise StoppedError(
                f"Out of memory. Raise --memory-limit or lower --threads. {first_line(error)}"
            ) from error
        except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise StoppedError(first_line(error)) from error
    return summary


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def write_draft(
    con: Connection, job: Job, workspace: Workspace, show_progress: bool
) -> tuple[Path | None, Summary]:
    """Returns the finished draft, or None if the target holds all the inputs already."""
    request = job.request
    memory = limit_memory(con, request.resources.memory_limit)
    progress = Progress([each.name for each in job.steps if each.kind == "table"], show_progress)
    with ExitStack() as stack:
        if request.resources.scheduler:
            from calltide.engine.scheduler import cluster_runner

            runner: Runner = stack.enter_context(cluster_runner(con, memory, progress, request, workspace))
        else:
            runner = Runner(con, memory, progress)

        known = column(con, f"select source_id from {job.origin}.sources") if job.origin else []
        ids = runner.map_tasks(loading.source_id, request.sources)
        sources = {id_: source for id_, source in zip(ids, request.sources, strict=True) if id_ not in known}
        if request.is_add and not (sources or request.churn_labels):
            con.execute("use previous")
            return None, summarise(con, request.target, [])

        others = [request.target, request.origin, request.churn_labels]
        identity = job.identity(list(sources), [path and fingerprint(path) for path in others])
        folder = workspace.open_job(identity)
        draft = open_draft(con, job, folder, runner.udfs)
        runner.open_job(identity, folder, job.is_incremental)
        if not runner.finished_parts("records"):
            load(con, job, runner, sources)
        shutil.rmtree(runner.staging, ignore_errors=True)
        run_steps(job, runner)
        store.write_recipe(con, job.recipe._replace(calls_dir=runner.calls_dir))
        summary = summarise(con, request.target, request.only or [])
        con.execute("checkpoint results; use memory; detach results")
    return draft, summary


def open_draft(con: Connection, job: Job, folder: Path, udfs: Udfs) -> Path:
    """Attach the draft as `results`. It starts with all of the target, or with what users made in it."""
    draft, partial = folder / "draft", folder / "partial" / "draft"
    if not draft.exists():
        shutil.rmtree(partial.parent, ignore_errors=True)
        partial.parent.mkdir()
        target, previous = job.request.target, job.previous
        if job.is_incremental:
            copying = udfs.pool.submit(shutil.copyfile, target, partial)
            udfs.register(name for each in job.steps for name in each.udfs)  # Loads their libraries.
            copying.result()
        else:
            store.attach_draft(con, partial)
            if previous and (theirs := store.users_objects(con, "previous", previous)):
                if clashes := {name.lower() for name in theirs} & {*job.recipe.objects}:
                    raise CalltideError(
                        f"Calltide needs the name of your own {', '.join(clashes)}. Rename that."
                    )
                store.copy_users_objects(con, target, previous, partial.with_name("theirs"))
            con.execute("checkpoint results; detach results")
        partial.replace(draft)
    store.attach_draft(con, draft)
    use_results(con)
    return draft


def load(con: Connection, job: Job, runner: Runner, sources: dict[int, Source]) -> None:
    """Read the new sources, and store their rows after the origin's, in one transaction."""
    staged = {}
    if sources:
        earlier = column(con, f"select reading from {job.origin}.sources") if job.origin else []
        runner.staging.mkdir(exist_ok=True)
        tasks = RememberedTasks(runner.map_tasks, runner.staging, runner.progress)
        files = stage_all(
            list(sources.values()), job.read_options, runner.staging, tasks, list(map(json.loads, earlier))
        )
        staged = dict(zip(sources, files, strict=True))

    define(con, step("pseudonym"))
    with runner.commit_as("records"), runner.progress.bar("storing", 1) as bar:
        if not job.is_incremental:
            loading.create_tables(con)
            if job.origin:
                loading.copy_origin(con, job.origin, job.origin_key)
        old = [f"select * exclude (day) from {job.origin}.internal.records"] if job.origin else []
        new = [loading.staged_records(con, staged, job.read_options, job.key)] if staged else []
        if job.request.churn_labels:
            loading.write_churn_labels(con, job.request.churn_labels, job.read_options, job.key)
        loading.set_undated_records(con, old + new)
        loading.write_settings(con, with_defaults(job.recipe.settings))
        if runner.changes and not runner.changes.has_changed("settings"):
            if new:
                loading.set_undated_records(con, new)
                runner.insert(step("records"))
        else:
            runner.load(step("records"))
        bar.finish_part()


def run_steps(job: Job, runner: Runner) -> None:
    """Each refusal comes as early as it can. Which days `add` needs room for is known only at their turn."""
    for each in job.steps:
        if each.name == "forests" and runner.changes:
            runner.partitioner.require_room_for_rpis(among("day", runner.changes.stale_keys("forests")))
        runner.run(each)
        if each.name == "excluded_rows":
            require_calls(runner.con)
        if each.name == "days" and step("forests") in job.steps and not runner.changes:
            runner.partitioner.require_room_for_rpis(WHOLE)


def require_calls(con: Connection) -> None:
    if not value(con, "select (select count(*) from records) > (select count(*) from excluded_rows)"):
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in exclusion_counts(con).items())
        raise CalltideError(f"The input holds no usable call ({reasons or 'it has no rows'}).")
