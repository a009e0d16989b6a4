"""Benz & Lopez (2021): its data, specifications, simulation study, tables and figures."""
