"""The record, and readers for the files that hold records."""
