"""The hidden Markov models' speed: one fit against hmmlearn, and fits with tests against the threshold's."""

from collections.abc import Iterator

import numpy as np
from hmmlearn.base import BaseHMM

from bench.harness import WORK, Result, best_seconds, build, step_seconds
from bench.logs import simulated
from bench.threshold import LIKE_THE_PAPER
from calltide.udf.hmm.likelihood import fit_likelihood
from tests.hmm import oracle


class ExponentialHMM(BaseHMM):
    """hmmlearn's EM with exponential emissions, from one start and with its default tolerance."""

    def __init__(self) -> None:
        super().__init__(n_components=2, n_iter=200, init_params="", implementation="scaling")

    def _init(self, waits, lengths=None):
        self.n_features, self.startprob_, self.transmat_ = 1, np.full(2, 0.5), np.full((2, 2), 0.5)
        self.rates = 1 / (waits.mean() * np.array([0.1, 1.5]))

    def _compute_likelihood(self, waits):
        return self.rates * np.exp(-self.rates * waits)

    def _initialize_sufficient_statistics(self):
        return super()._initialize_sufficient_statistics() | {"count": np.zeros(2), "time": np.zeros(2)}

    def _accumulate_sufficient_statistics(self, stats, waits, lattice, posteriors, *lattices):
        super()._accumulate_sufficient_statistics(stats, waits, lattice, posteriors, *lattices)
        stats["count"] += posteriors.sum(axis=0)
        stats["time"] += waits[:, 0] @ posteriors

    def _do_mstep(self, stats):
        super()._do_mstep(stats)
        self.rates = stats["count"] / stats["time"]


def one_fit() -> Result:
    """Both fit one unbroken run of gaps, which is hmmlearn's fastest case. Only ours gives intervals."""
    rng = np.random.default_rng(0)
    callers = [oracle.simulate(rng, oracle.TWO_STATES, [1500])[0] for _ in range(20)]
    waits = [(gaps - gaps.min())[:, None] for gaps in callers]
    for gaps, wait in zip(callers, waits, strict=True):
        ours, peer = fit_likelihood(gaps), ExponentialHMM().fit(wait)
        assert np.allclose([ours.lambda_b, ours.lambda_n], peer.rates, rtol=0.02, atol=0)
        assert np.allclose([ours.p_bn, ours.p_nb], np.fliplr(peer.transmat_).diagonal(), atol=0.01)
    ours_s = best_seconds(lambda: [fit_likelihood(gaps, None, 1.0) for gaps in callers], 50) / len(callers)
    peer_s = best_seconds(lambda: [ExponentialHMM().fit(wait) for wait in waits], 10) / len(callers)
    figure = f"{peer_s / ours_s:.1f} times hmmlearn ({ours_s * 1e6:.0f} us against {peer_s * 1e3:.2f} ms)"
    return Result("Two-state likelihood fit, 1,500 gaps", figure, "15 times", peer_s / ours_s >= 15)


def fits_and_tests() -> Iterator[Result]:
    """All that a build does for each model, on a mix of callers who pass and fail."""
    log, results = simulated("models", subscribers=200, **LIKE_THE_PAPER), WORK / "models.duckdb"
    for _ in range(2):  # The first compiles the kernels.
        build(log, "--only", "model_tests", "--threads", 1, output=results)
    times = step_seconds(results)
    for model in ("threshold", "likelihood", "best"):
        times[model] = times[f"{model}_fits"] + times[f"{model}_tests"]
    for model, most in (("likelihood", 1), ("best", 10)):
        ratio = times[model] / times["threshold"]
        figure = f"{ratio:.2f} times the threshold's time ({times[model] / 200 * 1e3:.1f} ms a caller)"
        yield Result(f"Fit and test of {model}", figure, f"at most {most}", ratio <= most)


def run() -> Iterator[Result]:
    yield one_fit()
    yield from fits_and_tests()
