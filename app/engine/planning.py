"""Which steps a build takes, and in what order."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from calltide.engine.sql_files import FILES, Step
from calltide.engine.steps import all_steps, step, steps_with
from calltide.errors import CalltideError

BRANCHES = "\nunion all\n"


def with_inputs(targets: Iterable[str]) -> list[Step]:
    """The targets and all that they need, each after its inputs."""
    ordered: dict[str, Step] = {}

    def visit(name: str) -> None:
        if name not in FILES:
            known = sorted(name for name in FILES if step(name).place == "main")
            raise CalltideError(f"There is no table {name!r}. The tables are {', '.join(known)}.")
        if name not in ordered:
            for need in step(name).needs:
                visit(need)
            ordered[name] = step(name)

    for target in targets:
        visit(target)
    return list(ordered.values())


def plan(only: list[str] | None) -> list[Step]:
    """The steps for these tables, or for all.

    Views, macros and findings cost little, so those that can be made are. One that `gathers`
    is always made, from the inputs that are built. Costly steps come last, so that a first build can
    compile their code meanwhile.
    """
    public = sorted((name for name in FILES if step(name).place != "inline"), key=needs_costly_step)
    targets = [*(each.name for each in steps_with("always")), *(only or public)]
    needed = {each.name for each in with_inputs(targets)}
    cheap = [name for name in public if step(name).kind != "table" or name.endswith("_findings")]
    free = [name for name in cheap if all(tables_under(need) <= needed for need in step(name).needs)]
    steps = with_inputs([*targets, *free])
    for each in with_inputs(each.name for each in steps_with("gathers")):
        built = {other.name for other in steps}
        if "gathers" in each.traits and each.name not in built:
            steps.append(narrowed(each, built))
    return steps


@cache
def needs_costly_step(name: str) -> bool:
    return "costly" in step(name).traits or any(map(needs_costly_step, step(name).needs))


@cache
def tables_under(name: str) -> frozenset[str]:
    """The step if it is a table, or else the tables that it reads."""
    if step(name).kind == "table":
        return frozenset([name])
    return frozenset().union(*map(tables_under, step(name).needs))


@cache
def views_under(name: str) -> frozenset[str]:
    """The views and macros that a step reads, directly or through others of them."""
    views = [need for need in step(name).needs if step(need).kind != "table"]
    return frozenset(views).union(*map(views_under, views))


def is_read_by_subscriber(daily: Step) -> bool:
    """Whether a step that is made by ranges of days is cut into ranges of subscribers later."""
    readers = (each for each in all_steps().values() if daily.name in each.sliced_inputs)
    return daily.key == "day" and any(each.key == "subscriber_id" for each in readers)


def narrowed(union: Step, built: set[str]) -> Step:
    absent = union.sliced_inputs - built
    branches = [
        branch
        for branch in union.sql.split(BRANCHES)
        if absent.isdisjoint(re.findall(r"(?:from|join) (\w+)", branch))
    ]
    return replace(union, sql=BRANCHES.join(branches), sliced_inputs=union.sliced_inputs & built)


def with_checks(steps: list[Step], is_incremental: bool) -> list[Step]:
    """Each check comes as soon as its inputs are built. The keys that `add` computes are known only later."""
    steps = list(steps)
    for check in all_steps().values():
        names = [each.name for each in steps]
        if check.guarded in names:
            early = max(map(names.index, check.needs)) + 1
            steps.insert(
                max(early, names.index(check.guarded)) if is_incremental and check.key else early, check
            )
    return steps
