"""Brechot & Flepp (2018): expected goals, and how much of a league table is luck."""
