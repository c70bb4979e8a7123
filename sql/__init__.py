"""The definitions: one SELECT per file, named after what it builds."""
