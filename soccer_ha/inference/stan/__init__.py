"""Sampling with Stan."""
