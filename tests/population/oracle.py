"""The definitions, written plainly."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import groupby, pairwise

import numpy as np


def random_log(seed, n_calls=400, n_people=6):
    """Distinct calls over a few days, with ties, overlaps, gaps at the thresholds and calls around 04:00."""
    rng = np.random.default_rng(seed)
    anchors = [datetime(2024, 5, day, *time) for day in (6, 7, 9) for time in [(0, 0, 7), (4,), (13, 0, 7)]]
    rows = {}
    for _ in range(n_calls):
        caller, callee = rng.choice(n_people, 2, replace=False)
        offset = 100 * rng.integers(-25, 25) + rng.choice([0, 0, 0, -1, 1])
        start = anchors[rng.integers(len(anchors))] + timedelta(seconds=int(offset))
        rows[f"p{caller}", f"p{callee}", start] = int(rng.integers(1, 900))
    return [(*key, duration) for key, duration in rows.items()]


def log_of(gaps_by_number, callee=lambda number, index: "callee"):
    """Rows in which each number's days, given as lists of gaps, start at 05:00."""
    rows = []
    for number, days in gaps_by_number.items():
        for day, gaps in enumerate(days):
            for elapsed in np.cumsum([0, *gaps]):
                start = datetime(2024, 1, 1, 5) + timedelta(days=day, seconds=float(elapsed))
                rows.append((number, callee(number, len(rows)), start, 30))
    return rows


def starts_by_day(rows):
    """For each caller, the sorted starts of each day's calls."""
    callers = defaultdict(lambda: defaultdict(list))
    for caller, _, start, _ in sorted(rows, key=lambda row: row[2]):
        callers[caller][(start - timedelta(hours=4)).date()].append(start)
    return callers


def gaps_of(starts):
    return [(later - earlier).total_seconds() for earlier, later in pairwise(starts)]


def all_gaps(days):
    return [gap for starts in days.values() for gap in gaps_of(starts)]


def labels_of(gaps, threshold):
    return [False] + [gap <= threshold for gap in gaps]


def bursts_of(starts, threshold):
    groups = []
    for start, is_high in zip(starts, labels_of(gaps_of(starts), threshold), strict=True):
        if not is_high:
            groups.append([])
        groups[-1].append(start)
    return [group for group in groups if len(group) > 1]


def runs_of(daily_gaps, threshold):
    return Counter(
        ("e_h" if is_high else "e_l", len(list(run)))
        for gaps in daily_gaps
        for is_high, run in groupby(labels_of(gaps, threshold))
    )


def ks_distance(cdf):
    steps = np.arange(len(cdf) + 1) / len(cdf)
    return max((steps[1:] - cdf).max(), (cdf - steps[:-1]).max())


def power_law(values, min_tail):
    """The distance, cut-off and exponent of the best of all cut-offs."""
    fits = []
    for cutoff in np.unique(values):
        tail = np.sort(values[values >= cutoff])
        if len(tail) >= min_tail and tail[-1] > cutoff:
            exponent = 1 + 1 / np.log(tail / cutoff).mean()
            fits.append((ks_distance(1 - (tail / cutoff) ** (1 - exponent)), cutoff, exponent))
    return min(fits)
