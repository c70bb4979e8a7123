"""Simulated call logs."""
