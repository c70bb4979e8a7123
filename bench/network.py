"""PageRank and communities beside networkx's, and the modularity of real logs beside that of rewired ones."""

import time
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score

import calltide
from bench.harness import SHARED_DATA, WORK, Result, build, step_seconds
from bench.logs import log
from calltide.engine.sql_files import FILES
from calltide.udf.network.graph import analyse_graph, communities
from tests.network.graphs import planted

PUBLIC = ["friends_family", "collegemsg/CollegeMsg.txt", "copenhagen/calls.csv"]


def modularity(callers: np.ndarray, callees: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> float:
    volumes = np.bincount(np.r_[labels[callers], labels[callees]], np.r_[counts, counts])
    return (
        counts[labels[callers] == labels[callees]].sum() / counts.sum()
        - ((volumes / volumes.sum()) ** 2).sum()
    )


def beside_networkx(n_people: int = 100_000, size: int = 500) -> Iterator[Result]:
    graph = callers, callees, counts = [
        each.astype(np.int32) for each in planted(n_people, 1_020_000, size, 0.3)
    ]
    found = analyse_graph(callers, callees, counts, 0 * counts, seed=0)
    start = time.process_time()
    communities(callers, callees, counts, n_people)
    own_s = time.process_time() - start
    calls = csr_array((counts, (callers, callees)), shape=(n_people, n_people))
    ranks = nx.pagerank(nx.from_scipy_sparse_array(calls, create_using=nx.DiGraph), tol=1e-16, max_iter=1000)
    error = np.abs(found.pagerank / [ranks[node] for node in range(n_people)] - 1).max()
    yield Result("PageRank", f"differs by at most {error:.0e} of itself", "equal", error < 1e-6)

    undirected = nx.from_scipy_sparse_array(calls + calls.T)
    start = time.process_time()
    groups = nx.community.louvain_communities(undirected, seed=0)
    peer_s = time.process_time() - start
    theirs = np.empty(n_people, int)
    for label, group in enumerate(groups):
        theirs[[*group]] = label
    own, peer = (modularity(*graph, labels) for labels in (found.community, theirs))
    yield Result("Modularity", f"{own:.4f} against {peer:.4f}", "no lower", own >= peer)
    own, peer = (
        normalized_mutual_info_score(np.arange(n_people) // size, each) for each in (found.community, theirs)
    )
    yield Result("Mutual information with the planted communities", f"{own:.3f} against {peer:.3f}")
    figure = f"{peer_s / own_s:.0f} times as fast ({own_s:.1f} s, with building the graph)"
    yield Result(f"{undirected.size():,} pairs", figure, "20", peer_s >= 20 * own_s)


def beside_rewired(path: Path) -> Result:
    """The control deals the lower id's end of each pair out again, which keeps everyone's count of pairs."""
    with calltide.connect(calltide.build(path, WORK / "scratch.duckdb", only="network_summary")) as con:
        ((real,),) = con.execute("select modularity from network_summary").fetchall()
        pairs = con.execute(
            "select subscriber_id - 1, contact_id - 1, n_out + n_in from internal.ties order by all"
        )
        ones, others, counts = np.array(pairs.fetchall(), np.int32).T
    ones = np.random.default_rng(0).permutation(ones)
    control = modularity(ones, others, counts, analyse_graph(ones, others, counts, 0 * counts, 0).community)
    return Result(f"Modularity of {path.name}", f"{real:.2f}, and {control:.2f} rewired")


def share_of_a_build() -> Result:
    build(log(2_000_000))
    seconds = step_seconds()
    own = sum(
        each for name, each in seconds.items() if name in FILES and "network" in FILES[name].parts[-3:-1]
    )
    added = own / (sum(seconds.values()) - own)
    return Result("Added to a default build of 2M calls", f"{added:.1%} ({own:.1f} s)", "15%", added <= 0.15)


def run() -> Iterator[Result]:
    yield from beside_networkx()
    yield from (beside_rewired(SHARED_DATA / name) for name in PUBLIC if SHARED_DATA.exists())
    yield share_of_a_build()
