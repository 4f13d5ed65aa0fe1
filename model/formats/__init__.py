"""Readers for the files that hold records. `registry.py` lists the formats."""
