"""Moved to lists.py."""

from calltide.readers.lists import read_churn_labels

__all__ = ["read_churn_labels"]
