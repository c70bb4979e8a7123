FUNCTIONS: dict[str, list[str]] = {
    "threshold": ["fit_threshold", "simulate_threshold"],
    "threshold_study": ["residuals_by_q", "study_threshold", "threshold_area_test", "threshold_ks_tests"],
}
