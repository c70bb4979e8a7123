"""A day's RPIs as groups of equally long lists, which SQL turns into rows."""

from typing import NamedTuple

import numpy as np

from calltide.udf.propagation.trees import MICROS, Calls, assign_trees, trace_flow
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


class Forest(NamedTuple):
    rpis: Rpis
    nodes: Nodes
    repeats: Repeats
    offspring: Offspring


def grow_forest(
    day: CallLists, links: Links | None, left_out: Int32s | None, window_s: float, min_subscribers: int
) -> Forest:
    """Find the RPIs among one day's linked calls, less those of the people `left_out`."""
    first_id = day.call_id.min()
    order = np.empty(len(day.call_id), np.intp)
    order[day.call_id - first_id] = np.arange(len(order))
    start = day.instant[order].astype(np.float64)
    end = start + np.rint(day.duration_s[order] * MICROS)
    calls = Calls(day.caller_id[order], day.callee_id[order], start, end)
    if left_out is not None:
        end[np.isin(calls.caller, left_out) | np.isin(calls.callee, left_out)] = -np.inf
    previous = np.full(2 * len(order), -1, np.int32)
    if links is not None:
        previous[links.side] = links.previous_side

    tree = assign_trees(previous, start, end, np.rint(window_s * MICROS))
    rpis, members, repeats, offspring = trace_flow(calls, tree, min_subscribers)
    first, n_calls, source, size, depth, busiest, last_to_end = rpis.T
    person, parent, level, children, joined_by = members.T
    rpi_id = first_id + first
    duration_s = (end[last_to_end] - start[first]) / MICROS
    n_children, law = np.nonzero(offspring)
    return Forest(
        Rpis(
            *(rpi_id, day.started_at[order[first]], duration_s, n_calls, size, depth),
            *(person[source], children[source], person[busiest], children[busiest]),
        ),
        Nodes(np.repeat(rpi_id, size), person, parent, level, children, first_id + joined_by),
        Repeats(first_id + tree[repeats], first_id + repeats),
        Offspring(law, n_children, offspring[n_children, law]),
    )
