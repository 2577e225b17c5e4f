"""Parameters, derivations and results, worded as sheets."""
