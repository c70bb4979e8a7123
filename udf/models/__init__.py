FUNCTIONS: dict[str, list[str]] = {
    "best": ["fit_best"],
    "held_out": ["held_out_gains"],
    "hidden_study": [
        "best_area_test",
        "likelihood_area_test",
        "simulate_best",
        "simulate_likelihood",
        "study_hidden_model",
    ],
    "likelihood": ["burst_chances", "fit_likelihood"],
    "threshold": ["fit_threshold", "simulate_threshold"],
    "threshold_study": ["residuals_by_q", "study_threshold", "threshold_area_test", "threshold_ks_tests"],
}
