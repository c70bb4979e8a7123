"""A day's RPIs as lists, which SQL turns into rows. Calls are named by their position in the day, from 1."""

from typing import NamedTuple

import numpy as np

from calltide.udf.propagation.trees import MICROS, Calls, assign_trees, trace_flow
from calltide.udf.types import Floats, Int32s, Ints


class Forest(NamedTuple):
    """Four groups of equally long lists: RPIs, their members, their calls, and counts for the tree model."""

    first_call: Int32s
    duration_s: Floats
    n_calls: Int32s
    n_subscribers: Int32s
    depth: Int32s
    source_id: Int32s
    source_children: Int32s
    busiest_id: Int32s
    busiest_children: Int32s

    member_rpi: Int32s
    member_id: Int32s
    member_parent: Int32s
    member_depth: Int32s
    member_children: Int32s
    member_call: Int32s

    call_rpi: Int32s
    call: Int32s

    law: Ints
    law_children: Ints
    law_members: Ints


def grow_forest(
    positions: Int32s,
    callers: Int32s,
    callees: Int32s,
    starts: Ints,
    durations_s: Floats,
    sides: Int32s | None,
    previous_sides: Int32s | None,
    left_out: Int32s | None,
    window_s: float,
    min_subscribers: int,
) -> Forest:
    """Find the RPIs among one day's calls and links, which may come in any order."""
    order = np.empty(len(positions), np.intp)
    order[positions - 1] = np.arange(len(positions))
    start = starts[order].astype(np.float64)
    calls = Calls(callers[order], callees[order], start, start + np.rint(durations_s[order] * MICROS))
    if left_out is not None:
        calls.end[np.isin(calls.caller, left_out) | np.isin(calls.callee, left_out)] = -np.inf
    previous = np.full(2 * len(order), -1, np.int32)
    if sides is not None:
        previous[sides] = previous_sides

    tree = assign_trees(previous, calls.start, calls.end, np.rint(window_s * MICROS))
    rpis, members, kept, offspring = trace_flow(calls, tree, min_subscribers)
    first, n_calls, source, size, depth, busiest = rpis.T
    person, parent, level, children, joined_by = members.T
    last_end = np.maximum.reduceat(calls.end[kept], np.cumsum(n_calls) - n_calls)
    law_children, law = np.nonzero(offspring)
    return Forest(
        *(first + 1, (last_end - start[first]) / MICROS, n_calls, size, depth),
        *(person[source], children[source], person[busiest], children[busiest]),
        *(np.repeat(first + 1, size), person, parent, level, children, joined_by + 1),
        *(np.repeat(first + 1, n_calls), kept + 1),
        *(law, law_children, offspring[law_children, law]),
    )
