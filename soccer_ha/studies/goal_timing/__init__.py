"""Nevo & Ritov: how the first goal of a match changes the home team's chance of scoring the next."""
