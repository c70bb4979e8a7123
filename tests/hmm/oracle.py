"""Hidden Markov models of gaps, written plainly, and callers whose truth is known."""

import numpy as np
from scipy import integrate, stats

from calltide.udf.hmm.model import State


def exponential(mean, t_p, p_first, p_next):
    return State("exponential", 0, t_p + mean, t_p + mean * np.log(2), None, t_p, p_first, np.array(p_next))


def log_normal(median, sigma, p_first, p_next):
    return State(
        "log-normal", 0, median * np.exp(sigma**2 / 2), median, sigma, None, p_first, np.array(p_next)
    )


def two_states(lambda_b, lambda_n, p_nb, p_bn, t_p):
    return [
        exponential(1 / lambda_b, t_p, p_nb, [1 - p_bn, p_bn]),
        exponential(1 / lambda_n, t_p, 1 - p_nb, [p_nb, 1 - p_nb]),
    ]


TRUTH = {"lambda_b": 1 / 90, "lambda_n": 1 / 3000, "p_nb": 0.25, "p_bn": 0.4}
TWO_STATES = two_states(**TRUTH, t_p=10)
THREE_STATES = [
    log_normal(50, 0.8, 0.3, [0.5, 0.3, 0.2]),
    log_normal(900, 0.9, 0.3, [0.3, 0.4, 0.3]),
    log_normal(9000, 0.6, 0.4, [0.2, 0.3, 0.5]),
]
REDIALLER = [  # Like a real caller: a narrow peak of redials, and four broad states.
    log_normal(7, 0.3, 0.1, [0.35, 0.2, 0.15, 0.15, 0.15]),
    log_normal(60, 0.9, 0.25, [0.1, 0.35, 0.2, 0.2, 0.15]),
    log_normal(600, 0.8, 0.15, [0.1, 0.25, 0.25, 0.2, 0.2]),
    log_normal(3000, 0.7, 0.2, [0.1, 0.25, 0.2, 0.25, 0.2]),
    log_normal(12000, 0.5, 0.3, [0.1, 0.25, 0.2, 0.2, 0.25]),
]


def law(state):
    if state.family == "exponential":
        return stats.expon(state.t_p, state.mean_gap_s - state.t_p)
    return stats.lognorm(state.sigma, scale=state.median_gap_s)


def random_days(rng, n_gaps, mean=14):
    """Day sizes that add up to `n_gaps`."""
    ends = np.minimum(np.cumsum(1 + rng.poisson(mean - 1, n_gaps)), n_gaps)
    return np.diff(np.unique(ends), prepend=0)


def on_clock(rng, gaps, tick):
    """The gaps as a clock that rounds each call's time down records them."""
    times = tick * rng.random() + np.concatenate(([0], np.cumsum(gaps)))
    return np.diff(times // tick) * tick


def simulate(rng, states, day_sizes, tick=1.0):
    """Recorded gaps in seconds, and the state of each."""
    bounds = np.cumsum([*(state.p_next for state in states), [state.p_first for state in states]], axis=1)
    chances, path = iter(rng.random(sum(day_sizes)).tolist()), []
    for size in day_sizes:
        state = -1
        for _ in range(size):
            state = int(bounds[state, :-1].searchsorted(next(chances)))
            path.append(state)
    draws = [
        s.t_p + rng.exponential(s.mean_gap_s - s.t_p, len(path))
        if s.family == "exponential"
        else rng.lognormal(np.log(s.median_gap_s), s.sigma, len(path))
        for s in states
    ]
    return on_clock(rng, np.choose(path, draws), tick), np.array(path)


def recorded_chance(state, gap, tick):
    """P(recorded as `gap`): the mean survival over the tick before, less that over the tick after."""
    survival = law(state).sf
    before, after = (
        integrate.fixed_quad(survival, start, start + tick, n=200)[0] for start in (gap - tick, gap)
    )
    return (before - after) / tick


def forward_backward(states, gaps, day_sizes, tick):
    """The log-likelihood, each gap's state probabilities, and those of each pair (zero across a night)."""
    values, index = np.unique(gaps, return_inverse=True)
    emitted = np.array([[recorded_chance(state, gap, tick) for state in states] for gap in values])[index]
    moves, first = np.array([s.p_next for s in states]), np.array([s.p_first for s in states])
    log_likelihood, singles, pairs = 0.0, [], []
    for day in np.split(emitted, np.cumsum(day_sizes)[:-1]):
        forward, backward = [], [np.ones(len(states))]
        for chances in day:
            joint = (forward[-1] @ moves if forward else first) * chances
            log_likelihood += np.log(joint.sum())
            forward.append(joint / joint.sum())
        for chances in day[:0:-1]:
            message = moves @ (chances * backward[0])
            backward.insert(0, message / message.sum())
        singles += [f * b / (f @ b) for f, b in zip(forward, backward, strict=True)]
        joints = [np.outer(f, e * b) * moves for f, e, b in zip(forward, day[1:], backward[1:], strict=False)]
        pairs += [joint / joint.sum() for joint in joints] + [np.zeros_like(moves)]
    return log_likelihood, np.array(singles), np.array(pairs)


def weibull_caller(rng, day_sizes, tick=1.0):
    """Independent gaps of shape 0.6, which no two exponentials give."""
    return on_clock(rng, 1500 * rng.weibull(0.6, sum(day_sizes)), tick)


def in_rising_order(gaps, day_sizes):
    return np.concatenate([np.sort(day) for day in np.split(gaps, np.cumsum(day_sizes)[:-1])])


def caller_of(states):
    return lambda rng, day_sizes, tick=1.0: simulate(rng, states, day_sizes, tick)[0]


def sample(caller, n_callers, n_gaps=1500, tick=1.0):
    """The first arguments of a UDF, for each of some independent callers."""
    rng = np.random.default_rng(0)
    for _ in range(n_callers):
        day_sizes = random_days(rng, n_gaps)
        yield caller(rng, day_sizes, tick), day_sizes, tick


def p_values(test, callers, **options):
    return np.array([test(*caller, seed=seed, **options).p_value for seed, caller in enumerate(callers)])


def bias_and_coverage(fits, truth):
    """For each parameter, the median relative error and the share of intervals that hold the truth."""
    fits = [fit for fit in fits if not fit.reason]
    column = dict(zip(fits[0]._fields, map(np.array, zip(*fits, strict=True)), strict=True))
    return {
        name: (
            np.median(column[name]) / value - 1,
            np.mean((column[f"{name}_low"] < value) & (value < column[f"{name}_high"])),
        )
        for name, value in truth.items()
    }
