"""The concepts of a thesaurus, as every reader gives them and a learned folder stores them."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from urllib.parse import quote

import orjson

from model.errors import HyansError
from model.record import AUTHORITY_MARK

MOST_CONCEPTS = 1_000_000


class ThesaurusError(HyansError):
    """A thesaurus cannot be read or used."""


@dataclass(slots=True)
class Concept:
    """A subject that an indexer may assign. The labels are English, and the links are URIs."""

    uri: str
    label: str
    notation: str | None = None
    alternatives: list[str] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    replaces: list[str] = field(default_factory=list)  # Deprecated concepts.


def uri_for_label(label: str) -> str:
    """Makes a stable name for a concept whose thesaurus gives it none."""
    return f"urn:hyans:subject:{quote(label, safe='')}"


def concepts_to_json(concepts: list[Concept]) -> bytes:
    return orjson.dumps(concepts)


def concepts_from_json(content: bytes) -> list[Concept]:
    return [Concept(**fields) for fields in orjson.loads(content)]


class ConceptFinder:
    """Finds the concept that an indexed record means by a URI or a label."""

    def __init__(self, concepts: list[Concept]) -> None:
        self._concepts = concepts
        self._by_uri = {
            _uri_key(old): concept.uri for concept in concepts for old in concept.replaces
        }
        self._by_uri.update((_uri_key(concept.uri), concept.uri) for concept in concepts)

    def uri_of(self, subject: str) -> str | None:
        """Takes a URI, a label, or both as DSpace joins them: `Wheat::sh85146348::600`.

        A heading with more subdivisions than the thesaurus has counts as the shorter one.
        """
        heading, *identifiers = subject.split(AUTHORITY_MARK)
        parts = heading.split("--")
        headings = ("--".join(parts[:size]) for size in range(len(parts), 0, -1))
        names = chain([subject], identifiers[:1], headings)
        return next(filter(None, map(self._uri_named, names)), None)

    def _uri_named(self, subject: str) -> str | None:
        """Tries the subject as a URI, as a preferred label and then as an alternative one."""
        if uri := self._by_uri.get(_uri_key(subject)):
            return uri
        for key in (subject.strip(), _label_key(subject)):
            if key in self._by_label:
                return self._by_label[key]
        return None

    @cached_property
    def _by_label(self) -> dict[str, str | None]:
        """Maps labels to URIs, and those that several concepts share to None."""
        concepts = self._concepts
        alternatives = [(_label_key(text), c.uri) for c in concepts for text in c.alternatives]
        preferred = [(_label_key(concept.label), concept.uri) for concept in concepts]
        exact = [(concept.label, concept.uri) for concept in concepts]
        return _unambiguous(alternatives) | _unambiguous(preferred) | _unambiguous(exact)


def _unambiguous(pairs: list[tuple[str, str]]) -> dict[str, str | None]:
    uris: dict[str, str | None] = {}
    for key, uri in pairs:
        uris[key] = uri if uris.get(key, uri) == uri else None
    return uris


def _uri_key(uri: str) -> str:
    """Drops Annif's angle brackets, and the scheme, which catalogues write either way."""
    return uri.strip().strip("<>").removeprefix("http://").removeprefix("https://")


def _label_key(label: str) -> str:
    """Drops case, spacing, and the full stop that ends a heading in a catalogue."""
    words = unicodedata.normalize("NFKC", label).casefold().replace("--", " -- ").split()
    return "\t".join(words).removesuffix(".")
