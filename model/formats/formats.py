"""Moved to `registry.py` and `common/layouts.py`."""

from enum import StrEnum

from model.formats.common.layouts import FieldNames
from model.formats.registry import FORMATS

__all__ = ["FieldNames", "Format"]

Format = StrEnum("Format", {name: name for name in FORMATS})  # type: ignore[misc]
