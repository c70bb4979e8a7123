"""A day's RPIs as groups of equally long lists, which SQL turns into rows."""

from typing import NamedTuple

import numpy as np

from calltide.udf.kernels import compiled, kernel
from calltide.udf.propagation.trees import MICROS, Calls, Flow, assign_trees, trace_flow
from calltide.udf.types import Floats, Int32s, Ints


class CallLists(NamedTuple):
    """One day's calls in any order. Their ids are consecutive, and times are microseconds."""

    call_id: Ints
    caller_id: Int32s
    callee_id: Int32s
    instant: Ints
    duration_s: Floats


class Links(NamedTuple):
    side: Int32s
    previous_side: Int32s


class Rpis(NamedTuple):
    rpi_id: Ints
    duration_s: Floats
    n_calls: Int32s
    n_subscribers: Int32s
    depth: Int32s
    source_id: Int32s
    source_children: Int32s
    busiest_id: Int32s
    busiest_children: Int32s


class Nodes(NamedTuple):
    rpi_id: Ints
    subscriber_id: Int32s
    parent_id: Int32s
    depth: Int32s
    n_children: Int32s
    call_id: Ints


class Repeats(NamedTuple):
    """The calls between two people who were members already."""

    rpi_id: Ints
    call_id: Ints


class Offspring(NamedTuple):
    """How many members of all trees, small ones too, have so many children under each law of the model."""

    law: Ints
    n_children: Ints
    n_members: Ints


class Summary(NamedTuple):
    rpis: Rpis
    repeats: Repeats
    offspring: Offspring


class Forest(NamedTuple):
    """Some of a day's trees, and under which of the two lists of services they exist."""

    is_final: bool
    is_known: bool
    nodes: Nodes
    summary: Summary


@compiled(boundscheck=True)
def _in_order(day: CallLists, first_id: int) -> tuple[Int32s, Int32s, Floats, Floats]:
    caller, callee = np.empty(len(day.call_id), np.int32), np.empty(len(day.call_id), np.int32)
    start, end = np.empty(len(day.call_id)), np.empty(len(day.call_id))
    for i, call_id in enumerate(day.call_id):
        call = call_id - first_id
        caller[call], callee[call], start[call] = day.caller_id[i], day.callee_id[i], day.instant[i]
        end[call] = start[call] + np.rint(day.duration_s[i] * MICROS)
    return caller, callee, start, end


@compiled(boundscheck=True)
def _by_side(links: Links, previous: Int32s) -> None:
    for i, side in enumerate(links.side):
        previous[side] = links.previous_side[i]


@kernel
def _ends_without(calls: Calls, services: Int32s) -> Floats:
    is_service = np.zeros(services.max() + 2, np.bool_)
    is_service[services] = True
    ends, beyond = calls.end.copy(), len(is_service) - 1
    for call in range(len(ends)):
        if is_service[min(calls.caller[call], beyond)] | is_service[min(calls.callee[call], beyond)]:
            ends[call] = -np.inf
    return ends


def grow_forests(
    day: CallLists,
    links: Links | None,
    services: Int32s | None,
    known_services: Int32s | None,
    window_s: float,
    min_subscribers: int,
) -> list[Forest]:
    """Find the RPIs among one day's linked calls, less the calls of either list of services.

    The trees that are the same under both are traced only once.
    """
    first_id = day.call_id.min()
    calls = Calls(*_in_order(day, first_id))
    previous = np.full(2 * len(day.call_id), -1, np.int32)
    if links is not None:
        _by_side(links, previous)

    def trees_without(left_out: Int32s | None) -> Int32s:
        ends = calls.end if left_out is None or not len(left_out) else _ends_without(calls, left_out)
        return assign_trees(previous, calls.start, ends, np.rint(window_s * MICROS))

    def forest(is_final: bool, is_known: bool, tree: Int32s) -> Forest:
        flow = trace_flow(calls, tree, min_subscribers)
        return Forest(is_final, is_known, *_as_lists(flow, calls, tree, first_id))

    final = trees_without(services)
    if np.array_equal(services, known_services):  # type: ignore[arg-type]
        return [forest(True, True, final)]
    known = trees_without(known_services)
    differs = np.zeros(len(final) + 1, bool)  # By tree. The last entry stands for -1, the calls left out.
    moved = np.flatnonzero(final != known)
    differs[final[moved]] = differs[known[moved]] = True
    is_disputed = differs.take(final)  # A call's two trees are the same, or else both differ.
    return [
        forest(True, True, np.where(is_disputed, -1, final)),
        forest(True, False, np.where(is_disputed, final, -1)),
        forest(False, True, np.where(is_disputed, known, -1)),
    ]


def _as_lists(flow: Flow, calls: Calls, tree: Int32s, first_id: np.int64) -> tuple[Nodes, Summary]:
    rpis, members, repeats, offspring = flow
    first, n_calls, source, size, depth, busiest, last_to_end = np.ascontiguousarray(rpis.T)
    person, parent, level, children, joined_by = np.ascontiguousarray(members.T)
    rpi_id = first_id + first
    duration_s = (calls.end[last_to_end] - calls.start[first]) / MICROS
    n_children, law = np.nonzero(offspring)
    nodes = Nodes(np.repeat(rpi_id, size), person, parent, level, children, first_id + joined_by)
    return nodes, Summary(
        Rpis(
            *(rpi_id, duration_s, n_calls, size, depth),
            *(person[source], children[source], person[busiest], children[busiest]),
        ),
        Repeats(first_id + tree[repeats], first_id + repeats),
        Offspring(law, n_children, offspring[n_children, law]),
    )
