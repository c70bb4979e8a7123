"""PageRank and communities of the graph of calls."""

from typing import NamedTuple

import numpy as np
from graspologic_native import leiden_csr  # type: ignore[import-untyped]
from scipy.sparse import csr_array

from calltide.udf.seeds import seed_for
from calltide.udf.types import Floats, Int32s

DAMPING = 0.85
TOLERANCE = 1e-10  # Of all the ranks' changes in a step, added.
LEIDEN_ROUNDS = 2  # One is about as good as Louvain. The second mends its early merges.


class Positions(NamedTuple):
    """An entry for each node."""

    pagerank: Floats
    community: Int32s


def analyse_graph(one: Int32s, other: Int32s, n_forth: Int32s, n_back: Int32s, seed: int) -> Positions:
    """Each tie joins two nodes, counted from 0, with its calls each way. Their order makes no difference."""
    n_nodes = max(one.max(), other.max()) + 1
    ends = np.concatenate([one, other]), np.concatenate([other, one])
    calls = csr_array((np.concatenate([n_forth, n_back]), ends), shape=(n_nodes, n_nodes))
    del ends
    ranks = pagerank(calls)
    calls = (calls + calls.T).astype(float)
    return Positions(ranks, communities(calls, seed))


def pagerank(calls: csr_array) -> Floats:
    """Where a walker is found who follows a random call out, or else jumps to anyone."""
    n_nodes = calls.shape[0]
    steps = calls.T.tocsr().astype(float)
    steps.data *= DAMPING / np.maximum(calls.sum(axis=1), 1)[steps.indices]
    ranks = np.full(n_nodes, 1 / n_nodes)
    while True:
        earlier, ranks = ranks, steps @ ranks
        ranks += (1 - ranks.sum()) / n_nodes
        if np.abs(ranks - earlier).sum() < TOLERANCE:
            return ranks


def communities(calls: csr_array, seed: int) -> Int32s:
    """Leiden's communities of a symmetric matrix, counted from 1, the largest first."""
    n_nodes = calls.shape[0]
    _, found = leiden_csr(
        calls.indptr.astype(np.int64),
        calls.indices.astype(np.int32, copy=False),
        calls.data,
        n_nodes,
        iterations=LEIDEN_ROUNDS,
        seed=seed_for(seed, "communities"),
    )
    labels = np.fromiter(map(found.get, range(n_nodes)), np.int32, n_nodes)
    _, firsts, groups, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return (np.lexsort((firsts, -sizes)).argsort() + 1).astype(np.int32)[groups]
