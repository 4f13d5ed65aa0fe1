"""Moved to `common/encodings.py` and `common/unpacking.py`."""

from model.formats.common.encodings import decode
from model.formats.common.unpacking import COMPRESSED_SUFFIXES

__all__ = ["COMPRESSED_SUFFIXES", "decode"]
