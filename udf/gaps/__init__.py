"""What every model of gaps shares: the checks on its input, and the tests of its fit."""
