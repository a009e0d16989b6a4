"""Stored files: what made them, when they are stale, and when they may be replaced."""
