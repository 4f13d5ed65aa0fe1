"""Adds phrases and subjects to records in their own format, and changes nothing else in them."""
