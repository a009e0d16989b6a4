"""Defaults that both the command line and the library show. It imports nothing, so that `--help` is instant."""

DEFAULT_SEED = 2020
DEFAULT_SEASONS = 100
DEFAULT_SIMULATIONS = 500
GC_THRESHOLD = 400_000
"""For the command's process and its workers. Python's own spends a fifth of start-up scanning fresh modules."""
