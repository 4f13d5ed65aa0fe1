"""A scholarly record, as its owner sent it."""

from dataclasses import dataclass
from typing import Literal

FieldName = Literal["title", "abstract", "text"]
FIELD_NAMES: tuple[FieldName, ...] = ("title", "abstract", "text")
AUTHORITY_MARK = "::"  # Joins a subject's label to its id, as in DSpace: `Wheat::sh85146348::600`.


@dataclass(frozen=True, slots=True)
class Record:
    """The fields are raw, markup included, because spans index them as they were sent."""

    id: str | int | None = None
    title: str | None = None
    abstract: str | None = None
    text: str | None = None
    keyphrases: tuple[str, ...] = ()  # The labels, for training and evaluation.
    subjects: tuple[str, ...] = ()  # URIs or labels of a thesaurus, or both, for the same.

    def fields(self) -> dict[FieldName, str]:
        """The fields that hold anything, in reading order."""
        return {name: value for name in FIELD_NAMES if (value := getattr(self, name))}
