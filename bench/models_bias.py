"""The likelihood fit's bias and the coverage of its 95% intervals, on simulated callers of 1,500 gaps."""

from collections.abc import Iterator
from itertools import product

from bench.harness import Result
from calltide.udf.hmm.likelihood import fit_likelihood
from tests.hmm import oracle

N_CALLERS = 1000
TRUTHS = [  # Mean burst wait and mean normal wait in seconds, p_nb, p_bn, t_p.
    (90, 3000, 0.25, 0.4, 10),
    (30, 3000, 0.2, 0.6, 1),
    (200, 2000, 0.4, 0.4, 0),
    (100, 2000, 0.05, 0.1, 30),
]


def run() -> Iterator[Result]:
    for (burst_s, normal_s, p_nb, p_bn, t_p), tick in product(TRUTHS, (1.0, 60.0)):
        truth = {"lambda_b": 1 / burst_s, "lambda_n": 1 / normal_s, "p_nb": p_nb, "p_bn": p_bn}
        callers = oracle.sample(oracle.caller_of(oracle.two_states(**truth, t_p=t_p)), N_CALLERS, tick=tick)
        found = oracle.bias_and_coverage([fit_likelihood(*caller) for caller in callers], truth)
        yield Result(
            f"{burst_s, normal_s, p_nb, p_bn, t_p}, tick {tick:g} s: median bias / coverage",
            ", ".join(f"{name} {bias:+.1%} / {coverage:.1%}" for name, (bias, coverage) in found.items()),
            "under 2% / 92-98%",
            all(abs(bias) < 0.02 and 0.92 <= coverage <= 0.98 for bias, coverage in found.values()),
        )
