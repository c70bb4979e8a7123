"""A peer for `context`: one person's Hawkes process with a daily baseline, scored on the same held-out gaps.

The rate is a baseline, steady within each three hours, plus three exponential kernels over all earlier calls.
"""

import numpy as np

from calltide.udf.gaps.baseline import TRAINING_SHARE, weibull_scores

DECAYS = np.array([30.0, 300.0, 3000.0])
BLOCK_S, DAY_S = 10_800, 86_400
BLOCKS = np.arange(0, DAY_S, BLOCK_S)


def integrals(time_s: np.ndarray, memory: np.ndarray, lag_s: np.ndarray) -> np.ndarray:
    """Each weight's share of the rate's integral, over `lag_s` from each call."""
    start, stop = (np.clip(ends[:, None] - BLOCKS, 0, BLOCK_S) for ends in (time_s, time_s + lag_s))
    return np.hstack((stop - start, memory * -np.expm1(-lag_s[:, None] / DECAYS)))


def held_out_gain(instants: np.ndarray, time_s: np.ndarray, days: np.ndarray) -> float:
    """On a clock of seconds. Like `context`, it knows that the next call came before the day's end."""
    memory = np.ones((len(instants), len(DECAYS)))
    for i, gap in enumerate(np.diff(instants), start=1):
        memory[i] += memory[i - 1] * np.exp(-gap / DECAYS)
    opening = np.flatnonzero(np.diff(days) == 0)
    gaps, n = np.diff(instants)[opening], int(TRAINING_SHARE * len(opening))
    waits = DAY_S - time_s
    waits[opening] = gaps
    exposure = integrals(time_s, memory, waits)[: opening[n]].sum(axis=0)
    blocks = np.minimum((time_s[opening] + gaps) // BLOCK_S, len(BLOCKS) - 1)[:, None] == np.arange(
        len(BLOCKS)
    )
    parts = np.hstack((blocks, memory[opening] * np.exp(-gaps[:, None] / DECAYS) / DECAYS))[:n]
    weights = n / len(exposure) / (exposure + 1)
    prior = np.repeat([BLOCK_S, 1], [len(BLOCKS), len(DECAYS)])
    for _ in range(300):  # EM, with half a call more for each weight so that none is zero.
        weights = (weights * (parts.T @ (1 / (parts @ weights))) + 0.5) / (exposure + prior)

    def reached(lag_s: np.ndarray) -> np.ndarray:
        return -np.expm1(-integrals(time_s[opening[n:]], memory[opening[n:]], lag_s) @ weights)

    left = np.maximum(DAY_S - time_s[opening[n:]], gaps[n:] + 0.5)
    chances = (reached(gaps[n:] + 0.5) - reached(np.maximum(gaps[n:] - 0.5, 0))) / reached(left)
    return float(np.mean(np.log(chances + 1e-12) - weibull_scores(gaps[:n], gaps[n:])))
