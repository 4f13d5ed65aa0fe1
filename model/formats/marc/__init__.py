"""MARC records in their binary form, ISO 2709."""
