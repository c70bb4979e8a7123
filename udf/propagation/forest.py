"""A day's RPIs as groups of equally long lists, which SQL turns into rows. No two lists share a name."""

from typing import NamedTuple

import numpy as np

from calltide.udf.propagation.trees import FIRST_CALL, MICROS, Calls, Flow, assign_trees, trace_flow
from calltide.udf.types import Floats, Int32s, Ints


class CallLists(NamedTuple):
    """One day's calls in any order. Their ids are consecutive, and times are microseconds."""

    call_id: Ints
    caller_id: Int32s
    callee_id: Int32s
    instant: Ints
    started_at: Ints
    duration_s: Floats


class Links(NamedTuple):
    side: Int32s
    previous_side: Int32s


class Rpis(NamedTuple):
    rpi_id: Ints
    started_at: Ints
    duration_s: Floats
    n_calls: Int32s
    n_subscribers: Int32s
    depth: Int32s
    source_id: Int32s
    source_children: Int32s
    busiest_id: Int32s
    busiest_children: Int32s


class Nodes(NamedTuple):
    node_rpi_id: Ints
    subscriber_id: Int32s
    parent_id: Int32s
    node_depth: Int32s
    n_children: Int32s
    call_id: Ints


class Repeats(NamedTuple):
    """The calls between two people who were members already."""

    repeat_rpi_id: Ints
    repeat_call_id: Ints


class Offspring(NamedTuple):
    """How many members of all trees, small ones too, have so many children under each law of the model."""

    law: Ints
    law_children: Ints
    n_members: Ints


class Forest(NamedTuple):
    """Some of a day's trees, and under which of the two lists of services they exist."""

    is_final: bool
    is_known: bool
    rpis: Rpis
    nodes: Nodes
    repeats: Repeats
    offspring: Offspring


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
    order = np.empty(len(day.call_id), np.intp)
    order[day.call_id - first_id] = np.arange(len(order))
    start = day.instant[order].astype(np.float64)
    end = start + np.rint(day.duration_s[order] * MICROS)
    calls = Calls(day.caller_id[order], day.callee_id[order], start, end)
    previous = np.full(2 * len(order), -1, np.int32)
    if links is not None:
        previous[links.side] = links.previous_side

    def trees_without(left_out: Int32s | None) -> Int32s:
        ends = end
        if left_out is not None:
            ends = np.where(np.isin(calls.caller, left_out) | np.isin(calls.callee, left_out), -np.inf, end)
        return assign_trees(previous, start, ends, np.rint(window_s * MICROS))

    def forest(is_final: bool, is_known: bool, tree: Int32s) -> Forest:
        flow = trace_flow(calls, tree, min_subscribers)
        started_at = day.started_at[order[flow.rpis[:, FIRST_CALL]]]
        return Forest(is_final, is_known, *_as_lists(flow, calls, tree, first_id, started_at))

    final = trees_without(services)
    if np.array_equal(services, known_services):  # type: ignore[arg-type]
        return [forest(True, True, final)]
    known = trees_without(known_services)
    differs = np.zeros(len(order) + 1, bool)  # By tree. The last entry stands for -1, the calls left out.
    differs[final[final != known]] = differs[known[final != known]] = True
    return [
        forest(True, True, np.where(differs[final], -1, final)),
        forest(True, False, np.where(differs[final], final, -1)),
        forest(False, True, np.where(differs[known], known, -1)),
    ]


def _as_lists(
    flow: Flow, calls: Calls, tree: Int32s, first_id: np.int64, started_at: Ints
) -> tuple[Rpis, Nodes, Repeats, Offspring]:
    rpis, members, repeats, offspring = flow
    first, n_calls, source, size, depth, busiest, last_to_end = rpis.T
    person, parent, level, children, joined_by = members.T
    rpi_id = first_id + first
    duration_s = (calls.end[last_to_end] - calls.start[first]) / MICROS
    n_children, law = np.nonzero(offspring)
    return (
        Rpis(
            *(rpi_id, started_at, duration_s, n_calls, size, depth),
            *(person[source], children[source], person[busiest], children[busiest]),
        ),
        Nodes(np.repeat(rpi_id, size), person, parent, level, children, first_id + joined_by),
        Repeats(first_id + tree[repeats], first_id + repeats),
        Offspring(law, n_children, offspring[n_children, law]),
    )
