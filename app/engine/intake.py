"""Takes in a job's inputs: finds the new ones, has them read, and stores their rows after the old ones."""

import json
from dataclasses import replace
from pathlib import Path

from calltide.database.session import Connection, column
from calltide.engine import loading, side_files
from calltide.engine.catalog import define
from calltide.engine.job import Job
from calltide.engine.numbering import Numbering
from calltide.engine.runner import Runner
from calltide.engine.steps import step
from calltide.engine.tasks import RememberedTasks
from calltide.readers.owners import Stored
from calltide.readers.sources import Source
from calltide.readers.staging import Staged, stage_all
from calltide.settings import with_defaults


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


def load(con: Connection, job: Job, runner: Runner, sources: dict[int, Source]) -> None:
    """Read the new sources, and store all that the steps start from in one transaction."""
    staged = stage(con, job, runner, sources)
    for name in ("pseudonym", "is_pseudonym", "length_class"):
        define(con, step(name))
    with runner.journal.entry("stored_records"), runner.progress.bar("storing", 1) as bar:
        numbering = numbering_for(con, job)
        if job.is_incremental:
            numbering.assign_keys(None, loading.parties(staged))
            old = ["select * exclude (day) from previous.internal.records"]
        else:
            old = start_afresh(con, job, numbering, loading.parties(staged))
        new = [loading.staged_records(con, staged, job.key)] if staged else []
        for option, given in job.request.side_files.items():
            side_files.store(numbering, option, given)
        store_records(con, job, runner, old, new)
        bar.finish_part()
    runner.journal.save()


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


def numbering_for(con: Connection, job: Job) -> Numbering:
    return Numbering(
        con,
        replace(job.read_options, region=job.read_options.region or job.usual_options.region),
        job.key,
        is_pseudonymised=job.recipe.key_id is not None,
        origin_is_pseudonymised=bool(job.origin and job.origin.recipe.key_id),
        respells=bool(job.origin and job.origin.recipe.read_options != job.recipe.read_options),
    )


def start_afresh(con: Connection, job: Job, numbering: Numbering, parties: str | None) -> list[str]:
    """Give an empty draft its numbers and the origin's lists. Returns a query for its records, if any."""
    loading.create_tables(con)
    has_salt = job.previous and "internal.link_salt" in job.previous.recipe.objects
    loading.keep_link_salt(con, "previous" if has_salt else None)
    if not job.origin:
        numbering.assign_keys(None, parties)
        return []
    origin = job.origin.name
    side_files.take_over(numbering, origin, "given_numbers", "given_churn")
    numbering.assign_keys(origin, parties)
    side_files.take_over(numbering, origin, "given_attributes")
    return [loading.stored_records(con, origin, numbering)]


def store_records(con: Connection, job: Job, runner: Runner, old: list[str], new: list[str]) -> None:
    """The settings say which day a row is in, so old rows stay only if those are unchanged."""
    is_pseudonymised = job.recipe.key_id is not None
    loading.set_undated_records(con, old + new)
    loading.write_settings(con, with_defaults(job.recipe.settings))
    if not runner.changes or runner.changes.has_changed("settings"):
        loading.set_undated_records(con, old + new, is_pseudonymised)
        runner.load(step("stored_records"))
    elif new:
        loading.set_undated_records(con, new, is_pseudonymised)
        runner.insert(step("stored_records"))
