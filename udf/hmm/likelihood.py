"""The two-state model by maximum likelihood: gaps are t_p plus an exponential, at a hidden state's rate."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtrit

from calltide.udf.hmm.em import run_em_from
from calltide.udf.hmm.emissions import LOCATION, MOVES, SHAPE
from calltide.udf.hmm.marginal import state_shares
from calltide.udf.hmm.model import Fitted, Record, State, infer, model_of, recorded
from calltide.udf.hmm.trellis import in_call_order
from calltide.udf.hmm.two_states import (
    BURST,
    CLOSE,
    LEAST_INFORMATION,
    NORMAL,
    likelihood_errors,
    maximise,
    refits_without,
)
from calltide.udf.types import Floats, Ints

Z_95 = 1.959964
REPLICA_TOLERANCE = 0.1
GROUPS_OF_DAYS, FEWEST_DAYS = 12, 4
SHORTEST_WAIT = 0.25  # Ticks. A state with a shorter mean wait shows as ties, whatever its rate.
FEWEST_IN_A_STATE = 5
LEAST_GAIN = 10.0  # Nats over one state. Chance gives a Poisson caller as much about once in 200.


class LikelihoodFit(NamedTuple):
    """Rates are per second, and intervals are 95%. `reason` says why there is no fit."""

    lambda_b: float = math.nan
    lambda_b_se: float = math.nan
    lambda_b_low: float = math.nan
    lambda_b_high: float = math.nan
    lambda_n: float = math.nan
    lambda_n_se: float = math.nan
    lambda_n_low: float = math.nan
    lambda_n_high: float = math.nan
    p_nb: float = math.nan
    p_nb_se: float = math.nan
    p_nb_low: float = math.nan
    p_nb_high: float = math.nan
    p_bn: float = math.nan
    p_bn_se: float = math.nan
    p_bn_low: float = math.nan
    p_bn_high: float = math.nan
    t_p: float = math.nan
    log_likelihood: float = math.nan
    reason: str | None = None


def why_degenerate(fitted: Fitted, record: Record) -> str | None:
    """Why the likeliest two states do not stand for two rates, if they do not."""
    ticks, day_sizes, _ = record
    one_state = np.zeros((1, 2, MOVES + 1))
    one_state[0, 0, LOCATION], one_state[0, 0, SHAPE] = math.log(ticks.mean() - ticks.min()), ticks.min()
    if fitted.log_likelihood - run_em_from(one_state, ticks, day_sizes, 0.0, CLOSE)[0] < LEAST_GAIN:
        return "one state would do"
    if len(ticks) * state_shares(fitted.model, day_sizes).min() < FEWEST_IN_A_STATE:
        return f"one of the states has fewer than {FEWEST_IN_A_STATE} gaps"
    if math.exp(fitted.model[BURST, LOCATION]) < SHORTEST_WAIT:
        return "the burst state is only gaps that the clock cannot tell apart"
    return None


def on_log_scale(models: Floats) -> Floats:
    """ln of the two mean waits, and the log-odds of p_nb and of p_bn, for one model or a stack of them."""
    to_burst = models[..., MOVES + BURST] - models[..., MOVES + NORMAL]
    logs = (
        models[..., BURST, LOCATION],
        models[..., NORMAL, LOCATION],
        to_burst[..., NORMAL],
        -to_burst[..., BURST],
    )
    return np.array(logs).T


def jackknife_errors(model: Floats, record: Record) -> Floats:
    """Standard errors on the log scale that take days, not gaps, as independent: the model is seldom true.

    The days are dealt into groups, and the model is refitted without each. Student's factor allows for how
    few the groups are. Without enough days the errors are zero.
    """
    n_groups = min(len(record.day_sizes), GROUPS_OF_DAYS)
    if n_groups < FEWEST_DAYS:
        return np.zeros(4)
    refits = refits_without(model, record.ticks, record.day_sizes, n_groups)
    spread = np.std(on_log_scale(refits), axis=0) * math.sqrt(n_groups - 1)
    return np.minimum(spread * stdtrit(n_groups - 1, 0.975) / Z_95, LEAST_INFORMATION**-0.5)


def likeliest_two_states(record: Record) -> Fitted:
    model, log_likelihood = maximise(record.ticks, record.day_sizes)
    return Fitted(model, log_likelihood, 0.0, REPLICA_TOLERANCE)


def fit_two_states(record: Record) -> Fitted | str:
    """The model, or why there is none."""
    if reason := record.why_no_fit():
        return reason
    fitted = likeliest_two_states(record)
    return why_degenerate(fitted, record) or fitted


def errors_of(model: Floats, record: Record) -> Floats:
    """The standard errors of `on_log_scale`: the larger of the likelihood's and the jackknife's."""
    return np.maximum(
        likelihood_errors(model, record.ticks, record.day_sizes)[:4], jackknife_errors(model, record)
    )


def estimates(fitted: Fitted, record: Record) -> LikelihoodFit:
    """The parameters, with intervals that are symmetric in ln rate and in log-odds."""
    logs, errors, numbers = on_log_scale(fitted.model), errors_of(fitted.model, record), []
    for log_wait, error in zip(logs[:2], errors[:2], strict=True):
        rate, factor = math.exp(-log_wait) / record.tick_s, math.exp(Z_95 * error)
        numbers += [rate, rate * error, rate / factor, rate * factor]
    for log_odds, error in zip(logs[2:], errors[2:], strict=True):
        p, low, high = expit(log_odds + Z_95 * error * np.array([0, -1, 1]))
        numbers += [p, min(p * (1 - p) * error, 0.5), low, high]
    return LikelihoodFit._make(
        [*numbers, fitted.model[BURST, SHAPE] * record.tick_s, fitted.log_likelihood, None]
    )


def fit_likelihood(gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None) -> LikelihoodFit:
    """Fit gaps in seconds, in call order. By default they are one day's, and their divisor is the tick."""
    record = recorded(gaps, day_sizes, tick_s)
    fitted = fit_two_states(record)
    return LikelihoodFit(reason=fitted) if isinstance(fitted, str) else estimates(fitted, record)


def two_state_model(
    mean_b: float, mean_n: float, p_nb: float, p_bn: float, t_p: float, tick_s: float
) -> Floats:
    """The model with these mean waits above `t_p`, in which a day's first call is in the normal state."""
    laws = (mean_b, p_nb, (1 - p_bn, p_bn)), (mean_n, 1 - p_nb, (p_nb, 1 - p_nb))
    states = [
        State("exponential", math.nan, t_p + mean, math.nan, None, t_p, first, np.array(moves))
        for mean, first, moves in laws
    ]
    return model_of(states, tick_s)


class BurstChances(NamedTuple):
    """An entry per call. A day has one more call than it has gaps."""

    p_burst: Floats
    p_burst_gap: Floats


def burst_chances(
    gaps: Floats, day_sizes: Ints | None = None, tick_s: float | None = None
) -> BurstChances | None:
    """The probabilities that a call has a burst gap on either side, and that the one before it is one."""
    record = recorded(gaps, day_sizes, tick_s)
    fitted = fit_two_states(record)
    if isinstance(fitted, str):
        return None
    model, n = fitted.model, len(gaps)
    tables = infer(model, record.ticks, record.day_sizes, 0.0)
    filtered, ratio = in_call_order(tables.filtered[1:], n)[NORMAL], in_call_order(tables.ratio, n)[NORMAL]
    normal = in_call_order(tables.smoothed[1:], n)[NORMAL]
    ends = np.cumsum([n] if day_sizes is None else day_sizes)
    quiet = filtered * math.exp(model[NORMAL, MOVES + NORMAL]) * np.roll(ratio, -1)  # This gap and the next.
    quiet[ends[ends > 0] - 1] = normal[ends[ends > 0] - 1]
    starts = np.concatenate(([0], ends[:-1]))
    openers = np.where(starts < ends, normal[np.minimum(starts, n - 1)], 1.0)
    chances = 1 - np.stack((np.insert(quiet, starts, openers), np.insert(normal, starts, 1.0)))
    return BurstChances(*chances.clip(0, 1).astype(np.float64).round(3))
