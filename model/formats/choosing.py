"""One title and one abstract, from the several that a catalogue record may offer."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from model.formats.layouts import Layout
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
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Candidates:
    """What a record offers. Abstracts and descriptions are grouped by place, best place first."""

    id: str | int | None
    titles: list[str]
    abstracts: list[list[str]]
    descriptions: list[list[str]]
    text: str | None
    keyphrases: tuple[str, ...]

    def choose(self) -> Record:
        """Language is judged by content, because language tags lie."""
        abstracts = [text for group in self.abstracts for text in _longest_first(group)]
        descriptions = [text for group in self.descriptions for text in group]
        abstracts += _longest_first([text for text in descriptions if not _is_note(text)])
        title = _first_english(self.titles, "title")
        abstract = _first_english(abstracts, "abstract")
        return Record(self.id, title, abstract, self.text, self.keyphrases)


def gather(
    layout: Layout,
    select: Callable[[str], list[str]],
    record_id: str | int | None,
    keyphrases: tuple[str, ...],
) -> Candidates:
    """Collects the texts that `select` finds at the layout's places."""

    def found(paths: Sequence[str]) -> list[list[str]]:
        return [[encodable(text) for text in select(path) if text.strip()] for path in paths]

    def flat(paths: Sequence[str]) -> list[str]:
        return [text for group in found(paths) for text in group]

    titles = [*_with_subtitles(flat(layout.title[:1]), flat(layout.subtitle))]
    titles += flat(layout.title[1:])
    text = "\n\n".join(flat(layout.text)) or None
    abstracts, descriptions = found(layout.abstract), found(layout.description)
    return Candidates(record_id, titles, abstracts, descriptions, text, keyphrases)


def encodable(text: str) -> str:
    """Replaces halves of surrogate pairs, which JSON can spell and UTF-8 cannot, one for one."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _with_subtitles(titles: list[str], subtitles: list[str]) -> Iterator[str]:
    for title, subtitle in zip_longest(titles, subtitles[: len(titles)]):
        if subtitle is None or subtitle.casefold() in title.casefold():
            yield title
        elif title.rstrip().endswith("="):  # Cataloguers' sign for the title in another language.
            yield from (title.rstrip("= "), subtitle)
        else:
            title = title.rstrip(" \n:;")
            yield (
                f"{title} {subtitle}" if title.endswith(("?", "!", ".")) else f"{title}: {subtitle}"
            )


def _longest_first(texts: list[str]) -> list[str]:
    return sorted(texts, key=len, reverse=True)


def _is_note(description: str) -> bool:
    words = len(clean(description[:SAMPLE_CHARACTERS], "abstract").text.split())
    if words < FEWEST_ABSTRACT_WORDS or _DEPOSIT_LOG.search(description):
        return True
    return words <= MOST_NOTE_WORDS and bool(_NOTE.search(description))


def _first_english(texts: list[str], field: FieldName) -> str | None:
    """Failing that the first of all, so that the result can say why it was left out."""
    if len(set(texts)) > 1:
        for text in texts:
            cleaned = clean(text[:SAMPLE_CHARACTERS], field).text
            if cleaned.strip() and not is_foreign(cleaned):
                return text
    return texts[0] if texts else None
