"""Data for the programs that are tuned to the paper's terms. Stan counts from 1."""
