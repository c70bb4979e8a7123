"""The hidden Markov models of gaps, `likelihood` and `best`."""

FUNCTIONS = {
    "best": ["fit_best"],
    "likelihood": ["burst_chances", "fit_likelihood"],
    "study": [
        "best_area_test",
        "fit_hidden_model",
        "hidden_area_test",
        "likelihood_area_test",
        "simulate_best",
        "simulate_likelihood",
    ],
}
