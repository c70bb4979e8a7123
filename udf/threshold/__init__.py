"""The burst paper's own estimator and tests."""

FUNCTIONS = {
    "fit": ["fit_threshold", "simulate_threshold"],
    "study": ["residuals_by_q", "study_threshold", "threshold_area_test", "threshold_ks_tests"],
}
