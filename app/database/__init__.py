"""Connections, quoting, UDF registration, and the results file with its format."""
