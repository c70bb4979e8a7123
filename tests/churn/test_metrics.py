import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from calltide.udf.churn.logistic import regress
from calltide.udf.churn.metrics import Ranking, bootstrap, least_balanced_error


def sample(seed, n=400, digits=1):
    rng = np.random.default_rng(seed)
    churned = rng.random(n) < 0.15
    return (rng.normal(size=n) + churned).round(digits), churned


def plain_lift(scores, churned, share):
    """Those tied at the edge of the top each count in part."""
    places = share * len(scores)
    weights = [np.clip((places - (scores > s).sum()) / (scores == s).sum(), 0, 1) for s in scores]
    return np.average(churned, weights=weights) / churned.mean()


@pytest.mark.parametrize("digits", [-2, 0, 1, 6])
@pytest.mark.parametrize("resampled", [False, True])
def test_metrics_match_their_references(digits, resampled):
    scores, churned = sample(digits + 2, digits=digits)
    people = np.random.default_rng(0).integers(400, size=400) if resampled else np.arange(400)
    s, y = scores[people], churned[people]
    expected = [
        roc_auc_score(y, s),
        average_precision_score(y, s),
        *(plain_lift(s, y, k) for k in (0.01, 0.05, 0.1)),
    ]
    weights = np.bincount(people, minlength=400)[:, None]
    assert Ranking(scores, churned).metrics(weights)[0] == pytest.approx(expected)


def test_the_paired_interval_of_two_equally_good_scores_covers_zero():
    rng = np.random.default_rng(0)
    covered = []
    for seed in range(100):
        scores, churned = sample(seed, digits=6)
        rankings = [Ranking(scores + rng.normal(size=400) / 2, churned) for _ in range(2)]
        auc = bootstrap(rankings, churned, 100, rng)[:, :, 0]
        low, high = np.quantile(auc[:, 1] - auc[:, 0], [0.025, 0.975])
        covered.append(low <= 0 <= high)
    assert 0.87 <= np.mean(covered) < 1


@pytest.mark.parametrize("sign", [1, -1])
def test_least_balanced_error(sign):
    scores, churned = sample(3)
    false_alarms, hits, _ = roc_curve(churned, scores)
    assert least_balanced_error(sign * scores, churned) == pytest.approx(np.min(false_alarms + 1 - hits) / 2)
    assert least_balanced_error(np.zeros(400), churned) == pytest.approx(0.5)


@pytest.mark.parametrize("noise", [0, 3], ids=["separable", "noisy"])
@pytest.mark.parametrize("start", [None, np.full(4, 9.0)], ids=["from zero", "from afar"])
def test_the_regression_matches_its_reference(noise, start):
    rng = np.random.default_rng(0)
    design = rng.normal(size=(300, 4)) * [0.1, 1, 5, 30]
    outcome = design[:, 2] + noise * rng.normal(size=300) > 0
    weights = rng.uniform(0.2, 1.5, 300)
    reference = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10).fit(
        design, outcome, weights
    )
    assert regress(design, outcome, weights, start) == pytest.approx(reference.coef_[0], abs=1e-5)
