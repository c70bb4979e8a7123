"""Runs the SQL files in order, a range of days or subscribers at a time, into one results file."""
