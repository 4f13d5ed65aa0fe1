"""Moved to `common/rows.py`."""

from model.formats.common.rows import (
    BadRowError,
    DeletedRecordError,
    Notify,
    UnreadableFileError,
    bad_row,
)

__all__ = ["BadRowError", "DeletedRecordError", "Notify", "UnreadableFileError", "bad_row"]
