"""Numerics. Arrays in, named results out; no files and no connection."""
