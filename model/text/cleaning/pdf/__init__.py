"""Damage that is done to text when it is copied out of a PDF."""
