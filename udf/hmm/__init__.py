"""The hidden Markov models of gaps, `likelihood` and `best`."""

FUNCTIONS = {
    "best": ["fit_best"],
    "likelihood": ["burst_chances", "fit_likelihood"],
    "stability": ["compare_days"],
    "study": [
        "best_area_test",
        "best_process_test",
        "fit_hidden_model",
        "hidden_model_tests",
        "likelihood_area_test",
        "simulate_best",
        "simulate_likelihood",
        "stored_burst_chances",
    ],
}
