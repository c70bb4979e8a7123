"""Ad-hoc queries and exports of a results file."""
