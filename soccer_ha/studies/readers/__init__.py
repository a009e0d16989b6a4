"""Readers of files of shots and of goals, which only the studies use."""
