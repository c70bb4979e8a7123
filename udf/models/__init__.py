FUNCTIONS: dict[str, list[str]] = {}
