"""Kulenović and Demšar (2024): crowds, referees and travel, in football and basketball."""
