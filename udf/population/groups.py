"""Whether a parameter is distributed alike in two groups of callers."""

from scipy.stats import ks_2samp

from calltide.udf.types import Floats


def same_law_p_value(first: Floats, second: Floats) -> float | None:
    """The two-sample Kolmogorov-Smirnov p-value, or nothing if a group has fewer than two members."""
    return float(ks_2samp(first, second, method="asymp").pvalue) if min(len(first), len(second)) > 1 else None
