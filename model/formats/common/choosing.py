"""One title and one abstract, from the several that a catalogue record may offer."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from model.formats.common.labels import (
    encodable,
    keywords_as_subjects,
    split_headings,
    split_labels,
    tidy_labels,
)
from model.formats.common.layouts import Layout
from model.formats.common.rows import RecordId
from model.record import FieldName, Record
from model.text.cleaning import clean
from model.text.language import is_foreign

FEWEST_ABSTRACT_WORDS = 10
MOST_NOTE_WORDS = 30
SAMPLE_CHARACTERS = 5000  # Plenty to tell a language by, or an abstract from a note.

_NOTE = re.compile(
    r"https?://|©|\b(?:copyright|all rights reserved|with permission|presented at"
    r"|accepted manuscript|includes bibliograph|partial fulfil)|\b(?:thesis|dissertation) \(",
    re.IGNORECASE,
)
_DEPOSIT_LOG = re.compile(r"No\. of bitstreams|^Made available in DSpace")
_PLACEHOLDER_TITLE = re.compile(
    r"\s*\[(?:(?:title )?not available|no title(?: available)?|in process citation|untitled)\.?\]"
    r"\.?\s*",
    re.IGNORECASE,
)

_Place = TypeVar("_Place")


class RecordLabels(NamedTuple):
    keyphrases: tuple[str, ...]
    subjects: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FoundFields:
    """All that a record offers for each field. Lists of lists are by place, best place first."""

    id: RecordId
    titles: list[str]
    abstracts: list[list[str]]
    descriptions: list[str]
    notes: list[str]
    text: str | None
    labels: RecordLabels

    def choose(self) -> Record:
        """Takes the best English title and abstract, judged by content since language tags lie."""
        abstracts = [text for group in self.abstracts for text in _longest_first(group)]
        for texts in (self.descriptions, self.notes):
            abstracts += _longest_first([text for text in texts if not _is_mere_note(text)])
        titles = [title for title in self.titles if not _PLACEHOLDER_TITLE.fullmatch(title)]
        title = _first_english(titles, "title")
        abstract = _first_english(abstracts, "abstract")
        return Record(self.id, title, abstract, self.text, *self.labels)


def gather(
    layout: Layout[_Place],
    select: Callable[[_Place], list[str]],
    record_id: RecordId,
    labels: RecordLabels | None = None,
) -> FoundFields:
    """Collects the texts that `select` finds at the layout's places, and labels unless given."""

    def by_place(places: Sequence[_Place]) -> list[list[str]]:
        return [[encodable(text) for text in select(place) if text.strip()] for place in places]

    def flat(places: Sequence[_Place]) -> list[str]:
        return [text for group in by_place(places) for text in group]

    main_titles = _with_subtitles(flat(layout.title[:1]), flat(layout.subtitle))
    return FoundFields(
        id=record_id,
        titles=[*main_titles, *flat(layout.title[1:])] or flat(layout.book_title),
        abstracts=by_place(layout.abstract),
        descriptions=flat(layout.description),
        notes=flat(layout.notes),
        text="\n\n".join(flat(layout.text)) or None,
        labels=_labels(layout, select) if labels is None else labels,
    )


def first_filled(places: Sequence[_Place], select: Callable[[_Place], list[str]]) -> list[str]:
    """The texts at the first of the places that has any."""
    for place in places:
        if texts := [text for text in select(place) if text.strip()]:
            return texts
    return []


def first_text(places: Sequence[_Place], select: Callable[[_Place], list[str]]) -> str | None:
    texts = first_filled(places, select)
    return texts[0].strip() if texts else None


def with_subtitle(title: str, subtitle: str) -> str:
    title = title.rstrip(" \n:;")
    return f"{title} {subtitle}" if title.endswith(("?", "!", ".")) else f"{title}: {subtitle}"


def joined_abstract(parts: list[str]) -> str:
    """Joins the parts of an abstract. Those in other languages count only if none is English."""
    parts = list(dict.fromkeys(parts))
    if len(parts) > 1:
        parts = [part for part in parts if _is_english(part, "abstract")] or parts
    return "\n\n".join(parts).strip()


def _is_english(text: str, field: FieldName) -> bool:
    cleaned = clean(text[:SAMPLE_CHARACTERS], field).text
    return bool(cleaned.strip()) and not is_foreign(cleaned)


def _labels(layout: Layout[_Place], select: Callable[[_Place], list[str]]) -> RecordLabels:
    keywords = first_filled(layout.keyphrases, select)
    keyphrases = split_labels(keywords) or split_headings(first_filled(layout.headings, select))
    if not layout.subjects:
        return RecordLabels(keyphrases, keywords_as_subjects(keywords))
    subjects = (" ".join(value.split()) for value in first_filled(layout.subjects, select))
    return RecordLabels(keyphrases, tidy_labels(dict.fromkeys(subjects)))


def _with_subtitles(titles: list[str], subtitles: list[str]) -> Iterator[str]:
    for title, subtitle in zip_longest(titles, subtitles[: len(titles)]):
        if subtitle is None or subtitle.casefold() in title.casefold():
            yield title
        elif title.rstrip().endswith("="):  # Cataloguers' sign for the title in another language.
            yield from (title.rstrip("= "), subtitle)
        else:
            yield with_subtitle(title, subtitle)


def _longest_first(texts: list[str]) -> list[str]:
    return sorted(texts, key=len, reverse=True)


def _is_mere_note(description: str) -> bool:
    words = len(clean(description[:SAMPLE_CHARACTERS], "abstract").text.split())
    if words < FEWEST_ABSTRACT_WORDS or _DEPOSIT_LOG.search(description):
        return True
    return words <= MOST_NOTE_WORDS and bool(_NOTE.search(description))


def _first_english(texts: list[str], field: FieldName) -> str | None:
    """The first English text, or else the first, so that the result can say why it is left out."""
    if len(set(texts)) > 1:
        for text in texts:
            if _is_english(text, field):
                return text
    return texts[0] if texts else None
