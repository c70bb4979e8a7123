"""Reads call records as people have them into rows of one shape."""
