"""Rapid propagation of information: trees of calls, their two generative models, and tests against chance."""

FUNCTIONS: dict[str, list[str]] = {
    "forest": ["grow_forest"],
    "sequence_model": ["fit_dgx"],
    "tree_model": ["tree_size_laws"],
}
