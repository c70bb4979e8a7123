"""What `context` learns from a sample of all subscribers: its shared factors, and what each term is worth."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtrit

from calltide.udf.context.backfit import Model, backfit, blank_model, gap_chances, rates_of
from calltide.udf.context.calls import CALL, Calls, Record, calls_of
from calltide.udf.context.cells import Cells, cells_of
from calltide.udf.context.factors import (
    AXES,
    COLUMNS,
    FACTORS,
    N_SHARED,
    TERMS,
    WIDTHS,
    Grid,
    factors_of,
    layout_for,
)
from calltide.udf.context.held_out import split
from calltide.udf.types import Bools, Floats, Ints

MOST_TRAINING, MOST_HELD_OUT = 2100, 900  # Calls of one person, on either side of their split.
SWEEPS, ROUGH_SWEEPS = 12, 4
MOST_LOSS = 10.0  # Nats on one gap, so that no single gap decides a credit.
N_GROUPS = 8
FEWEST_EXPECTED = 10  # Calls that a ratio must rest on to be listed.


N_RATIOS = layout_for(0).bounds[-1]  # Those that are shared.


class SharedTerms(NamedTuple):
    """The shared ratios, and the strength in every slot."""

    ratios: Floats
    strengths: Floats


class Sample(NamedTuple):
    n_people: int
    calls: Calls
    person: Ints  # Per call.
    tick_s: Floats
    is_training: Bools
    baseline: Floats  # Per held-out gap.

    def cells(self, kept: Bools, whole_days: bool) -> Cells:
        return cells_of(self.calls[kept], self.tick_s[kept], self.person[kept], self.n_people, whole_days)

    def evidence(self, kept: Bools) -> tuple[Cells, Floats]:
        """The time waited after the calls `kept`, and the calls that came under each ratio."""
        cells, layout = self.cells(kept, False), layout_for(self.n_people)
        columns, came = cells.columns[cells.after - 1], self.calls["gap_s"][kept] >= 0
        places = layout.places[cells.rows, columns.T[AXES]].compress(came, axis=1)
        return cells, np.bincount(places.ravel(), minlength=len(layout.slots)).astype(float)

    def blank_model(self) -> Model:
        return blank_model(layout_for(self.n_people))


def sample_of(people: list[Record]) -> Sample | None:
    parts, ticks, is_training, baselines = [], [], [], []
    for record in people:
        calls = calls_of(record)
        if not isinstance(parted := split(calls, np.flatnonzero(calls["gap_s"] >= 0), record.tick_s), str):
            start, stop = max(parted.n_training - MOST_TRAINING, 0), parted.n_training + MOST_HELD_OUT
            parts.append(calls[start:stop])
            ticks.append(record.tick_s)
            is_training.append(np.arange(start, min(stop, len(calls))) < parted.n_training)
            baselines.append(parted.baseline[parted.held_out < stop])
    if not parts:
        return None
    person = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    return Sample(
        len(parts),
        np.concatenate(parts, dtype=CALL),
        person,
        np.array(ticks)[person],
        np.concatenate(is_training),
        np.concatenate(baselines),
    )


def fit_context_terms(people: list[Record]) -> SharedTerms | None:
    """Fit to the first 70% of each person's gaps, so that everybody's other gaps stay held out."""
    if not (sample := sample_of(people)):
        return None
    model = sample.blank_model()
    backfit(*sample.evidence(sample.is_training), factors_of(TERMS), model, SWEEPS, True)
    return SharedTerms(model.ratios[:N_RATIOS], model.strengths)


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


def credit_context_terms(people: list[Record]) -> list[Gain]:
    """The held-out gain of each set of terms, with people as the units."""
    if not (sample := sample_of(people)):
        return []
    held_out = ~sample.is_training & (sample.calls["gap_s"] >= 0)
    evidence, cells = sample.evidence(sample.is_training), sample.cells(held_out, True)
    owners, tick_s, gains = sample.person[held_out], sample.tick_s[held_out], {}
    for terms in {terms for *_, pair in COMPARISONS for terms in pair}:
        factors, model = factors_of(terms), sample.blank_model()
        backfit(*evidence, factors, model, ROUGH_SWEEPS, True)
        _, chances = gap_chances(cells, rates_of(cells, factors, model), np.arange(len(owners)), tick_s)
        by_gap = np.maximum(np.log(chances + 1e-300) - sample.baseline, -MOST_LOSS)
        gains[terms] = np.bincount(owners, by_gap) / np.bincount(owners)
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


def context_rate_ratios(people: list[Record], shared: SharedTerms) -> list[Effect]:
    """The shared ratios. Their intervals come from how separate fits to groups of people differ.

    With too few people, the groups are of days.
    """
    if not (sample := sample_of(people)):
        return []
    unit = sample.person if sample.n_people >= N_GROUPS else np.cumsum(sample.calls["n_today"] == 1)
    logs, expected, bounds = [], np.zeros(N_RATIOS), layout_for(0).bounds
    for group in range(N_GROUPS):
        model = sample.blank_model()._replace(strengths=shared.strengths.copy())
        model.strengths[: WIDTHS[:N_SHARED].sum()] /= N_GROUPS  # To shrink a group's as much as the whole's.
        evidence = sample.evidence(sample.is_training & (unit % N_GROUPS == group))
        expected += backfit(*evidence, factors_of(TERMS), model, SWEEPS, False)[:N_RATIOS]
        logs.append(np.log(model.ratios[:N_RATIOS]))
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
