"""Moved to `common/cursor.py`."""

from model.formats.common.cursor import Cursor

__all__ = ["Cursor"]
