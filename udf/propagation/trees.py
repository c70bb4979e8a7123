"""From linked calls to trees, and from a tree to the flow between its members.

The calls are one day's, in order, and times are microseconds. Call i has two sides: 2i is its caller's and
2i + 1 its callee's. `previous[side]` is the same person's side in their previous call, or -1.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from calltide.udf.propagation import tree_model
from calltide.udf.types import Floats, Int32s, Ints

MICROS = 1e6
N_LAWS = tree_model.N_LAWS
law_of = njit(inline="always")(tree_model.law_of)


class Calls(NamedTuple):
    caller: Int32s
    callee: Int32s
    start: Floats
    end: Floats


class Flow(NamedTuple):
    """The trees with enough people. `calls` and the rows of `members` are grouped in the order of `rpis`.

    `offspring[k, law]` counts the members, of all trees traced, who have k children under that law.
    """

    rpis: Int32s
    members: Int32s
    calls: Int32s
    offspring: Ints


# The columns of Flow.members, and of Flow.rpis.
PERSON, PARENT, LEVEL, CHILDREN, CALL = range(5)
FIRST_CALL, N_CALLS, SOURCE, SIZE, DEPTH, BUSIEST = range(6)


@njit(cache=True, nogil=True)
def link_calls(caller: Int32s, callee: Int32s, latest: Int32s) -> Int32s:
    """`previous`, as call_links gives it, for calls that are made up here. `latest` is scratch, by person."""
    latest[:] = -1
    previous = np.empty(2 * len(caller), np.int32)
    for call in range(len(caller)):
        for side, person in ((2 * call, caller[call]), (2 * call + 1, callee[call])):
            previous[side], latest[person] = latest[person], side
    return previous


@njit(cache=True, nogil=True)
def assign_trees(previous: Int32s, start: Floats, end: Floats, window: float) -> Int32s:
    """For each call, the first call of its tree. A call that ends at -inf is left out, and gets -1.

    A call is open until `window` after its end. Of one person's open calls the later follows the earlier,
    so the latest is in the earliest-started tree, and it alone matters. The search for it steps over closed
    calls along `latest_open`, which passes each of them once.
    """
    tree = np.empty(len(start), np.int32)
    latest_open = np.empty(len(previous), np.int32)
    for call in range(len(start)):
        tree[call] = earliest = call
        for side in (2 * call, 2 * call + 1):
            link = previous[side]
            while link >= 0 and end[link >> 1] + window < start[call]:
                link = latest_open[link]
            latest_open[side] = link
            if link >= 0:
                earliest = min(earliest, tree[link >> 1])
        tree[call] = earliest if end[call] > -np.inf else -1
    return tree


@njit(cache=True, nogil=True)
def _thread_calls(tree: Int32s) -> tuple[Int32s, Int32s]:
    """For each call the next in its tree, or -1; and at each tree's first call, its number of calls."""
    following = np.full(len(tree), -1, np.int32)
    n_calls = np.zeros(len(tree), np.int32)
    for call in range(len(tree) - 1, -1, -1):
        first = tree[call]
        if first >= 0:
            n_calls[first] += 1
            if first != call:
                following[call] = following[first]
                following[first] = call
    return following, n_calls


@njit(cache=True, nogil=True)
def _trace(
    following: Int32s, n_calls: Int32s, firsts: Ints, caller: Int32s, callee: Int32s, row: Int32s, fewest: int
) -> tuple[Int32s, Int32s, Int32s, Ints]:
    """Walk each tree's calls. `row` is scratch space, for the row of `members` that a person last had."""
    rpis = np.empty((len(firsts), 6), np.int32)
    members = np.empty((len(caller) + len(firsts), 5), np.int32)
    calls = np.empty(len(caller), np.int32)
    offspring = np.zeros((16, N_LAWS), np.int64)
    n_rpis = source = n_kept = 0
    for first in firsts:
        members[source, PERSON], members[source, PARENT], members[source, CALL] = caller[first], -1, first
        members[source, LEVEL] = members[source, CHILDREN] = 0
        row[caller[first]] = source
        free, call = source + 1, first
        for place in range(n_kept, n_kept + n_calls[first]):
            calls[place] = call
            for person, other in ((caller[call], callee[call]), (callee[call], caller[call])):
                if not (source <= row[person] < free and members[row[person], PERSON] == person):
                    members[free, PERSON], members[free, PARENT], members[free, CALL] = person, other, call
                    members[free, LEVEL], members[free, CHILDREN] = members[row[other], LEVEL] + 1, 0
                    members[row[other], CHILDREN] += 1
                    row[person] = free
                    free += 1
            call = following[call]

        depth, busiest = 0, source
        for member in range(source, free):
            depth = max(depth, members[member, LEVEL])
            if members[member, CHILDREN] > members[busiest, CHILDREN]:
                busiest = member
        while members[busiest, CHILDREN] >= len(offspring):
            offspring = np.concatenate((offspring, np.zeros_like(offspring)))
        for member in range(source, free):
            law = law_of(members[member, LEVEL], members[source, CHILDREN])
            offspring[members[member, CHILDREN], law] += 1

        if free - source >= fewest:
            for column, value in enumerate(
                (first, np.int64(n_calls[first]), source, free - source, depth, busiest)
            ):
                rpis[n_rpis, column] = value
            n_rpis, source, n_kept = n_rpis + 1, free, n_kept + n_calls[first]
    return rpis[:n_rpis], members[:source], calls[:n_kept], offspring


def trace_flow(calls: Calls, tree: Int32s, fewest_people: int, fewest_calls: int = 1) -> Flow:
    """Who reached whom in the trees of at least `fewest_people`. Trees of too few calls are not traced."""
    following, n_calls = _thread_calls(tree)
    firsts = np.flatnonzero(n_calls >= fewest_calls)
    row = np.zeros(max(calls.caller.max(initial=0), calls.callee.max(initial=0)) + 1, np.int32)
    return Flow(*_trace(following, n_calls, firsts, calls.caller, calls.callee, row, fewest_people))
