"""The contact network: who is central in it, and its communities."""

FUNCTIONS: dict[str, list[str]] = {"graph": ["analyse_graph"]}
