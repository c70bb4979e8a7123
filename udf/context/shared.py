"""What `context` learns from a sample of all subscribers: its shared factors, and what each term is worth."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtrit

from calltide.udf.context.backfit import IS_FIXED, Model, backfit, blank_model, gap_chances, rates_of
from calltide.udf.context.cells import Cells, cells_of
from calltide.udf.context.factors import (
    COLUMNS,
    FACTORS,
    N_SHARED,
    TERMS,
    Calls,
    Grid,
    bounds_for,
    factors_of,
)
from calltide.udf.context.held_out import split
from calltide.udf.types import Floats, Ints

MOST_TRAINING, MOST_HELD_OUT = 2100, 900  # Calls of one person, on either side of their split.
SWEEPS, ROUGH_SWEEPS = 12, 4
MOST_LOSS = 10.0  # Nats on one gap, so that no single gap decides a credit.
N_GROUPS = 8
FEWEST_EXPECTED = 10  # Calls that a ratio must rest on to be listed.


class Person(NamedTuple):
    tick_s: float
    calls: Calls


class SharedTerms(NamedTuple):
    """The shared ratios, and a row of strengths for every factor."""

    ratios: Floats
    strengths: list[Floats]


class Sample(NamedTuple):
    cells: Cells
    calls: Calls
    person: Ints  # Per call.
    training: Ints
    held_out: Ints
    baseline: Floats  # Per held-out gap.
    n_people: int

    def fit(self, terms: tuple[str, ...], sweeps: int) -> Model:
        model = blank_model(self.n_people)
        rates = np.ones(len(self.cells.width_s), np.float32)
        backfit(self.cells, rates, self.training, factors_of(terms), model, sweeps, True)
        return model

    def gains(self, terms: tuple[str, ...]) -> Floats:
        """Each person's held-out gain under a model with these terms."""
        rates = rates_of(self.cells, self.held_out, factors_of(terms), self.fit(terms, ROUGH_SWEEPS))
        gains = np.log(gap_chances(self.cells, rates, self.held_out)[1] + 1e-300) - self.baseline
        owners = self.person[self.held_out]
        return np.bincount(owners, np.maximum(gains, -MOST_LOSS)) / np.bincount(owners)


def sample_of(people: list[Person]) -> Sample | None:
    parts, ticks, is_training, baselines = [], [], [], []
    for tick_s, unordered in people:
        calls = unordered.in_order()
        if not isinstance(parted := split(calls, tick_s), str):
            kept = np.arange(
                max(parted.n_training - MOST_TRAINING, 0),
                min(parted.n_training + MOST_HELD_OUT, len(calls.gap_s)),
            )
            parts.append(calls.at(kept))
            ticks.append(tick_s)
            is_training.append(kept < parted.n_training)
            baselines.append(parted.baseline[parted.held_out <= kept[-1]])
    if not parts:
        return None
    calls, trains = Calls._make(map(np.concatenate, zip(*parts, strict=True))), np.concatenate(is_training)
    person = np.repeat(np.arange(len(parts)), [len(part.gap_s) for part in parts])
    cells = cells_of(calls, np.array(ticks)[person], person)
    held_out = np.flatnonzero(~trains & (calls.gap_s >= 0))
    return Sample(
        cells, calls, person, np.flatnonzero(trains), held_out, np.concatenate(baselines), len(parts)
    )


def fit_context_terms(people: list[Person]) -> SharedTerms | None:
    """Fit to the first 70% of each person's gaps, so that everybody's other gaps stay held out."""
    if sample := sample_of(people):
        ratios, strengths = sample.fit(TERMS, SWEEPS)
        return SharedTerms(ratios[: len(IS_FIXED)], list(strengths))
    return None


class Gain(NamedTuple):
    terms: str
    comparison: str
    term: str | None
    median_gain: float
    gain_low: float
    gain_high: float
    credit: float
    credit_low: float
    credit_high: float
    n_people: int


def without(*left_out: str) -> tuple[str, ...]:
    return tuple(term for term in TERMS if term not in left_out)


# A row's name, kind and term; its set of terms; and the two sets whose difference is the term's credit.
ORDINARY = ("rhythm", "duration")
COMPARISONS = [
    ("steady", "left_out", "all", (), (TERMS, ())),
    *((term, "in_turn", term, TERMS[: n + 1], (TERMS[: n + 1], TERMS[:n])) for n, term in enumerate(TERMS)),
    *((f"only {term}", "alone", term, (term,), ((term,), ())) for term in without("callee")),
    *(
        (f"without {term}", "left_out", term, without(term), (TERMS, without(term)))
        for term in without("lag")
    ),
    ("rhythm and duration", "after_rhythm", "duration", ORDINARY, (ORDINARY, ("rhythm",))),
    (
        "without self-excitation",
        "left_out",
        "self_excitation",
        ORDINARY,
        (("lag", "history", *ORDINARY), ORDINARY),
    ),
]


def median_and_interval(values: Floats) -> tuple[float, float, float]:
    """The interval is between two of the values. It takes 6 to have one of 95%."""
    ordered, n = np.sort(values), len(values)
    beyond = int(np.sum(bdtr(np.arange(n), n, 0.5) <= 0.025))
    low, high = (ordered[beyond - 1], ordered[-beyond]) if beyond else (math.nan, math.nan)
    return float(np.median(values)), low, high


def mean_and_interval(values: Floats) -> tuple[float, float, float]:
    """Student's 95% interval of a credit, widened to whole thousandths: the fits are no closer than that.

    It reaches up to 0 at least. A term that is known cannot do harm; one that is estimated can.
    """
    mean, n = float(values.mean()), len(values)
    reach = stdtrit(n - 1, 0.975) * values.std(ddof=1) / math.sqrt(n) if n > 1 else math.nan
    return mean, np.floor(1000 * (mean - reach)) / 1000, np.ceil(1000 * np.maximum(mean + reach, 0)) / 1000


def credit_context_terms(people: list[Person]) -> list[Gain]:
    """The held-out gain of each set of terms, with people as the units."""
    if not (sample := sample_of(people)):
        return []
    gains = {terms: sample.gains(terms) for terms in {terms for *_, pair in COMPARISONS for terms in pair}}
    return [
        Gain(
            name,
            kind,
            term,
            *median_and_interval(gains[terms]),
            *mean_and_interval(gains[more] - gains[fewer]),
            sample.n_people,
        )
        for name, kind, term, terms, (more, fewer) in COMPARISONS
    ]


class Effect(NamedTuple):
    term: str
    factor: str
    level: str | None
    during: str
    rate_ratio: float
    ratio_low: float
    ratio_high: float


def context_rate_ratios(people: list[Person], shared: SharedTerms) -> list[Effect]:
    """The shared ratios. Their intervals come from how separate fits to groups of people differ.

    With too few people, the groups are of days.
    """
    if not (sample := sample_of(people)):
        return []
    n_people, factors, bounds = sample.n_people, factors_of(TERMS), bounds_for(0)
    unit = sample.person if n_people >= N_GROUPS else np.cumsum(sample.calls.n_today == 1)
    logs, expected = [], np.zeros(len(IS_FIXED))
    for group in range(N_GROUPS):
        model = Model(blank_model(n_people).ratios, np.array(shared.strengths))
        model.strengths[:N_SHARED] /= (
            N_GROUPS  # So that each group's ratios are shrunk as much as the whole's.
        )
        used, rates = (
            sample.training[unit[sample.training] % N_GROUPS == group],
            np.ones(len(sample.cells.width_s), np.float32),
        )
        expected += backfit(sample.cells, rates, used, factors, model, SWEEPS, False)[: len(expected)]
        logs.append(np.log(model.ratios[: len(expected)]))
    table, effects = np.array([np.log(shared.ratios), *logs]), []
    for factor, low, high in zip(FACTORS[1:N_SHARED], bounds[1:], bounds[2:], strict=False):
        own, columns = table[:, low:high], COLUMNS[factor.grid]
        if factor.grid in (Grid.LAG, Grid.HOUR):  # They have no usual value, so are set against their mean.
            exposure = expected[low:high] / shared.ratios[low:high]
            own = own - np.log(np.average(np.exp(own), axis=1, weights=exposure + 1e-9))[:, None]
        reach = stdtrit(N_GROUPS - 1, 0.975) * own[1:].std(axis=0, ddof=1) / math.sqrt(N_GROUPS)
        ratios = np.exp([own[0], own[0] - reach, own[0] + reach])
        for k in np.flatnonzero(
            np.maximum(expected[low:high], expected[low:high] / ratios[0]) >= FEWEST_EXPECTED
        ):
            level, during = factor.rows[k // len(columns)], columns[k % len(columns)]
            effects.append(Effect(factor.terms[0], factor.name, level or None, during, *ratios[:, k]))
    return effects
