"""Data-generating processes and the estimators compared on them."""
