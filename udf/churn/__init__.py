"""Churn prediction: training, judging and scoring, on features that SQL supplies."""

FUNCTIONS: dict[str, list[str]] = {"study": ["study_churn"], "scoring": ["score_churn"]}
