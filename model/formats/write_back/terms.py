"""What is to be added to a record, and which of it the record does not have yet."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from model.errors import HyansError
from model.formats.common.labels import split_labels
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.record import Record
from model.text.cleaning import clean
from model.text.tokens import LATEST

_DECODED_LETTER = re.compile("[^\0-\x7f\udc80-\udcff]")  # Neither ASCII nor an invalid byte.


class CannotAmendError(HyansError):
    """One record cannot take its new terms, and is to be left as it was."""


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase, or the label of a subject."""

    text: str
    kind: Literal["present", "absent", "subject"]
    score: float
    uri: str = ""  # Only a subject has one.


@dataclass(frozen=True, slots=True)
class PredictedTerms:
    """The model's terms for one record. There are none if it was skipped or unreadable."""

    record: Record
    phrases: list[Term]
    subjects: list[Term]
    model: str
    thesaurus: str | None = None  # Its short name, if the run has one.

    def __bool__(self) -> bool:
        return bool(self.phrases or self.subjects)


@dataclass(frozen=True, slots=True)
class Amended:
    """A record and its surroundings as they are to be written."""

    data: bytes
    gained: bool

    @classmethod
    def with_text(cls, source: Source, text: str) -> "Amended":
        return cls(source.encode(source.before + text + source.after), text != source.text)

    @classmethod
    def unchanged(cls, source: Source) -> "Amended":
        return cls.with_text(source, source.text)

    @classmethod
    def left_out(cls) -> "Amended":
        return cls(b"", gained=False)


# Writes one record back in its own format. Raises CannotAmendError.
Amend = Callable[[Source, PredictedTerms, Notify], Amended]


def new_terms(terms: Iterable[Term], existing: Iterable[str]) -> list[Term]:
    """The terms that are not among the existing ones, in any case or inflection, each once."""
    seen = {_identity(text) for text in existing}
    new = []
    for term in terms:
        if (identity := _identity(term.text)) not in seen:
            seen.add(identity)
            new.append(term)
    return new


def with_parts(keywords: Iterable[str]) -> list[str]:
    """Each keyword, and each item of those that may be lists, such as "wheat, roots".

    Readers split a record's only keyword at its commas, but not one of several. What a record
    is taken to have must not depend on that, or a second pass would add the items.
    """
    return [text for keyword in keywords for text in (keyword, *split_labels([keyword]))]


def encodable_terms(terms: Iterable[Term], source: Source, notify: Notify) -> list[Term]:
    """The terms that the file's encoding can hold. A changed letter would be a wrong term."""
    kept = []
    for term in terms:
        try:
            as_source_text(term.text + term.uri, source)
        except UnicodeEncodeError:
            notify(f"{term.text!r} is left out, as the file's encoding lacks one of its letters")
        else:
            kept.append(term)
    return kept


def as_source_text(new: str, source: Source) -> str:
    """New text in the form of `source.text`, so that both come out in the file's encoding."""
    if source.is_windows_1252 and _DECODED_LETTER.search(source.text):
        return new  # Merged exports mix two encodings, and this record is in UTF-8.
    return source.encode_new(new).decode(source.encoding, "surrogateescape")


def _identity(text: str) -> str:
    plain = clean(text, "title").text.rstrip(" .").lower()  # MARC headings end in a full stop.
    return LATEST.phrase_key(plain) or text.casefold()
