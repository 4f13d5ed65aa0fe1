"""The rules of each tokenisation. A model is always read with those that it was trained on.

Models store hashes of stems, so a released version never changes: a new rule is a new version.
"""

from collections.abc import Mapping
from typing import Protocol

from model.record import FieldName
from model.text.words import Kind


class Rules(Protocol):
    """What a module must have to be a version of the tokenisation."""

    def pieces(self, text: str) -> list[str]:
        """The text cut up as gap, token, gap, ..., token, gap, with its length unchanged."""

    def without_shouting(self, texts: Mapping[FieldName, str]) -> Mapping[FieldName, str]:
        """The fields with text that is all in capitals lowered, and their lengths unchanged."""

    def kind_of(self, token: str) -> Kind:
        """The part that the token can play in a phrase."""

    def stem_of(self, token: str) -> str:
        """What the token has in common with the other forms of its word."""

    def root_of(self, token: str) -> str:
        """What the token has in common with related words: its Porter stem."""
