"""Graphs with planted communities, and their calls."""

from collections import Counter
from datetime import datetime, timedelta

import networkx as nx
import numpy as np

MONDAY = datetime(2024, 5, 6, 8)


def planted(n_people, n_draws, size, outside_share=0.2, seed=0):
    """Arrays of callers, callees and counts of calls. Person i is in community i // size."""
    rng = np.random.default_rng(seed)
    callers = rng.integers(n_people, size=n_draws)
    fellows = callers // size * size + rng.integers(size, size=n_draws)
    callees = np.where(rng.random(n_draws) < outside_share, rng.integers(n_people, size=n_draws), fellows)
    callers, callees = np.divmod(np.unique((callers * n_people + callees)[callers != callees]), n_people)
    return callers, callees, rng.geometric(0.5, len(callers))


def as_rows(callers, callees, counts, seed=0, n_days=5):
    """(caller, callee, start, duration) rows, each at a second of its own."""
    rng = np.random.default_rng(seed)
    pairs = np.repeat(np.c_[callers, callees], counts, axis=0).tolist()
    seconds = rng.choice(n_days * 86_400, len(pairs), replace=False).tolist()
    durations = rng.choice([None, 12.5, 40, 300], len(pairs))
    return [
        (f"p{caller}", f"p{callee}", MONDAY + timedelta(seconds=second), duration)
        for (caller, callee), second, duration in zip(pairs, seconds, durations, strict=True)
    ]


def graph_of(rows, kind=nx.DiGraph):
    """Weighted by calls."""
    graph = kind()
    for (caller, callee), n in Counter(row[:2] for row in rows).items():
        graph.add_edge(
            caller, callee, weight=n + graph.get_edge_data(caller, callee, {"weight": 0})["weight"]
        )
    return graph
