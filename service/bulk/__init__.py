"""Resumable runs over files of records."""
