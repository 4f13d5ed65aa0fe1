"""Tells a record from an object that wraps records, as the pages of APIs and dumps do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from model.formats.common.columns import plain_name
from model.formats.json.paths import JsonObject, select
from model.formats.json.schemas import JsonPlace, layout_of_keys, service_layout

# The keys under which APIs and dumps wrap their records.
ENVELOPE_KEYS = frozenset(
    {"message", "items", "results", "result", "resultList", "hits", "response", "docs", "data"}
    | {"records", "works", "papers", "articles", "documents", "publications", "entries"}
)
MAX_DEPTH = 8
SAMPLED_ITEMS = 20

_DIGIT = re.compile(r"\d")


class Likeness(IntEnum):
    """How much an object looks like a record, by the best of what it has."""

    NOTHING = 0
    ID = 1
    DESCRIPTION = 2
    TITLE = 3
    TEXT = 4  # An abstract or a text.
    TITLE_AND_TEXT = 5


@dataclass(frozen=True, slots=True)
class Envelopes:
    named_paths: tuple[str, ...] = ()  # Where the user said that the title and the rest lie.

    def unwrap(self, value: object, depth: int = 0) -> Iterator[tuple[object, str | None]]:
        """Yields the records in a value, each with its key if an object lists them by id."""
        if depth > MAX_DEPTH:
            yield value, None
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            for item in value:
                yield from self.unwrap(item, depth + 1)
        elif isinstance(value, dict) and (keys := self.wrapping_keys(value, depth)):
            for key in keys:
                inner = value[key]
                if inner != []:
                    for record, own_key in self.unwrap(inner, depth + 1):
                        is_keyed = record is inner and key not in ENVELOPE_KEYS
                        yield record, key if is_keyed else own_key
        else:
            yield value, None

    def wrapping_keys(self, value: JsonObject, depth: int = 0) -> list[str]:
        """The keys under which an object holds records. A record itself has none."""
        if "abstract" in value and isinstance(value["abstract"], str):  # The usual case, quickly.
            return []
        own = self.likeness(value)
        keys = [key for key, inner in value.items() if self.wraps(own, key, inner, depth)]
        if any(key not in ENVELOPE_KEYS for key in keys):  # It lists its records by id.
            return [
                key for key, inner in value.items() if is_id(key) or self.has_titles(inner, depth)
            ]
        if len(keys) > 1:  # Such as "results", and "data" about the query.
            return [key for key in keys if self.has_titles(value[key], depth)] or keys[:1]
        return keys

    def wraps(self, own: Likeness, key: str, inner: object, depth: int = 0) -> bool:
        """Whether a member holds records, given how much its object looks like one itself."""
        if own >= Likeness.TEXT or not isinstance(inner, list | dict):
            return False
        if key not in ENVELOPE_KEYS:
            is_keyed = own is Likeness.NOTHING and is_id(key) and isinstance(inner, dict)
            return is_keyed and self.has_titles(inner, depth)
        if own is Likeness.NOTHING:
            return not inner or isinstance(inner, dict) or any(isinstance(i, dict) for i in inner)
        # Beside a title, "documents" with mere titles or texts are the record's attachments.
        needed = Likeness.TITLE_AND_TEXT if own is Likeness.TITLE else Likeness.TITLE
        return self._best_within(inner, depth) >= needed

    def has_titles(self, inner: object, depth: int = 0) -> bool:
        """Whether a value is or holds records with a title, an abstract or a text."""
        return self._best_within(inner, depth) >= Likeness.TITLE

    def likeness(self, value: JsonObject) -> Likeness:
        if service_layout(value) or any(select(value, path) for path in self.named_paths):
            return Likeness.TITLE_AND_TEXT
        layout = layout_of_keys(tuple(value)[:200])

        def has(places: tuple[JsonPlace, ...]) -> bool:
            return any(_is_text(value[key]) for key in places if isinstance(key, str))

        if has(layout.abstract + layout.text):
            if has(layout.title):
                return Likeness.TITLE_AND_TEXT
            # A page of results may have a "summary" or a "content" too.
            is_sure = any(plain_name(key) in ("abstract", "text") for key in value)
            return Likeness.TEXT if is_sure else Likeness.TITLE
        if has(layout.title):
            return Likeness.TITLE
        if has(layout.description):
            return Likeness.DESCRIPTION
        return Likeness.ID if layout.id else Likeness.NOTHING

    def _best_within(self, inner: object, depth: int) -> Likeness:
        sample = inner[:SAMPLED_ITEMS] if isinstance(inner, list) else inner
        records = (record for record, _ in self.unwrap(sample, depth + 1))
        objects = (record for record in records if isinstance(record, dict))
        return max(map(self.likeness, objects), default=Likeness.NOTHING)


def is_id(key: str) -> bool:
    """Whether a key may be a record's id: a DOI or a number has a digit, a field's name none."""
    return bool(_DIGIT.search(key))


def _is_text(value: object) -> bool:
    """Whether a value may be a field's text, and is no `"summary": {"hits": 2}` of a page."""
    first = value[0] if isinstance(value, list) and value else value
    return first is None or isinstance(first, str)
