"""What a hidden Markov model implies for a subscriber's gaps taken together, on their own days."""

import math

import numpy as np

from calltide.udf.hmm.emissions import MOVES, add_survival
from calltide.udf.kernels import allocator, float_kernel
from calltide.udf.simd import WIDTH
from calltide.udf.types import Floats, Ints

MIXING_STEPS = 256  # By this gap of a day, the states' shares are taken to have stopped changing.


@float_kernel
def state_shares(model: Floats, day_sizes: Ints) -> Floats:
    """The expected share of gaps in each state, on days of these sizes."""
    n_states = len(model) - 1
    ending, n, longest = np.zeros(MIXING_STEPS + 1), 0, 0
    for size in day_sizes:
        ending[min(size, MIXING_STEPS)] += 1
        n, longest = n + size, max(longest, min(size, MIXING_STEPS))
    moves, chances = np.empty((n_states + 1, n_states)), np.zeros((longest + 1, n_states + 1))
    for i in range(n_states + 1):
        for j in range(n_states):
            moves[i, j] = math.exp(model[i, MOVES + j])
    chances[0, n_states] = 1.0
    shares, days, left = np.zeros(n_states), float(len(day_sizes)), float(n)
    for step in range(longest):
        days -= ending[step]
        count = days if step + 1 < longest else left
        left -= count
        for j in range(n_states):
            for i in range(n_states + 1):
                chances[step + 1, j] += chances[step, i] * moves[i, j]
            shares[j] += chances[step + 1, j] * count / n
    return shares


@float_kernel
def model_survival(model: Floats, day_sizes: Ints, points: Floats) -> Floats:
    """The model's P(gap >= k) at each of `points`."""
    shares, curve = state_shares(model, day_sizes), np.zeros(len(points))
    work = np.empty(len(points) + WIDTH, np.float32)
    for j in range(len(shares)):
        add_survival(model, j, shares[j], points, curve, work)
    return curve


@allocator
def balance(model: Floats, day_sizes: Ints, counts: Floats) -> None:
    """Scale the moves into each state until the model visits it as often as the expected `counts` do.

    People's days end sooner after a long gap than after a short one, which a Markov chain cannot know.
    """
    n_states = len(model) - 1
    for _ in range(6):
        shares = state_shares(model, day_sizes)
        for j in range(n_states):
            visits = 1e-3
            for i in range(n_states + 1):
                visits += counts[i, j]
            shares[j] = (visits / shares[j]) ** 0.7  # Damped, since sticky states amplify a change.
        for i in range(n_states + 1):
            row = 0.0
            for j in range(n_states):
                row += math.exp(model[i, MOVES + j]) * shares[j]
            for j in range(n_states):
                model[i, MOVES + j] += math.log(shares[j] / row)
