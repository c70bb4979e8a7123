"""Churn prediction: training, judging and scoring, on features that SQL supplies."""

FUNCTIONS: dict[str, list[str]] = {
    "collapse": ["days_before_collapse"],
    "study": ["study_churn"],
    "scoring": ["score_churn"],
}
