"""Measurements for the docs. Run them from the repository root: `python -m benchmarks.NAME`."""
