"""Compares the models of gaps."""

FUNCTIONS = {"held_out": ["held_out_gains"]}
