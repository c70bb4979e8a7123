"""PageRank and communities of the graph of calls."""

import signal
from typing import NamedTuple

import networkit  # type: ignore[import-untyped]
import numpy as np
from scipy.sparse import csr_array

from calltide.udf.seeds import generator_for
from calltide.udf.types import Floats, Int32s, Ints

DAMPING = 0.85
TOLERANCE = 1e-10  # Of all the ranks' changes in a step, added.
SWEEPS = 5  # Over the nodes, at each level. Later ones mostly move them to and fro between equals.


class Positions(NamedTuple):
    """An entry for each node."""

    pagerank: Floats
    community: Int32s


def analyse_graph(one: Int32s, other: Int32s, n_forth: Int32s, n_back: Int32s, seed: int) -> Positions:
    """Each tie joins two nodes, counted from 0, with its calls each way. Their order makes no difference."""
    n_nodes = int(max(one.max(), other.max())) + 1
    ranks = pagerank(np.r_[one, other], np.r_[other, one], np.r_[n_forth, n_back], n_nodes)
    turns = generator_for(seed, "communities").permutation(n_nodes).astype(np.int32)
    groups = communities(turns[one], turns[other], n_forth + n_back, n_nodes)[turns]
    return Positions(ranks, largest_first(groups))


def pagerank(callers: Int32s, callees: Int32s, calls: Int32s, n_nodes: int) -> Floats:
    """Where a walker is found who follows a random call out, or else jumps to anyone.

    SciPy takes these steps eight times as fast as NetworKit's own PageRank.
    """
    made = np.bincount(callers, calls, n_nodes).clip(min=1)
    steps = csr_array((DAMPING * calls / made[callers], (callees, callers)), shape=(n_nodes, n_nodes))
    steps.eliminate_zeros()
    ranks = np.full(n_nodes, 1 / n_nodes)
    while True:
        earlier, ranks = ranks, steps @ ranks
        ranks += (1 - ranks.sum()) / n_nodes
        if np.abs(ranks - earlier).sum() < TOLERANCE:
            return ranks


def communities(one: Int32s, other: Int32s, calls: Int32s, n_nodes: int) -> Ints:
    """Louvain's method, which gives the nodes their turns in order. Refining mends its early merges."""
    networkit.setNumberOfThreads(1)  # For this thread only. With more, results differ from run to run.
    louvain = networkit.community.PLM(
        graph_of(one, other, calls, n_nodes), refine=True, par="none", maxIter=SWEEPS
    )
    try:
        return np.array(louvain.run().getPartition().getVector())
    except RuntimeError as error:
        if "SIGINT" in str(error):  # NetworKit keeps Ctrl-C to itself while it runs.
            signal.raise_signal(signal.SIGINT)
        raise


def graph_of(one: Int32s, other: Int32s, calls: Int32s, n_nodes: int) -> networkit.Graph:
    """Undirected. The matrix sorts the edges, so that choices among equals always come out the same."""
    ends = np.minimum(one, other), np.maximum(one, other)
    edges = csr_array((calls, ends), shape=(n_nodes, n_nodes), dtype=float).tocoo()
    ends = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    return networkit.GraphFromCoo((edges.data, ends), n_nodes, weighted=True)


def largest_first(labels: Ints) -> Int32s:
    """The same groups, counted from 1. Of equals, the one with the first node comes first."""
    _, firsts, groups, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return (np.lexsort((firsts, -sizes)).argsort() + 1).astype(np.int32)[groups]
