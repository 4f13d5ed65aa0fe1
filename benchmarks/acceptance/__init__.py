"""Learns which absent phrases a cataloguer accepts, from the verdicts in this folder."""
