"""The phrases that a caller never wants, in any inflection, case or spelling."""

from collections import defaultdict
from functools import lru_cache

from model.keyphrases.selection import Phrase, spelling_key
from model.text.cleaning import clean
from model.text.tokens import PhraseFinder, Stems, Tokeniser

# Headings end in a full stop, and lists are pasted with their commas and quotes.
_OPENING_MARKS, _CLOSING_MARKS = " \"'", " \"'.,;:"


class Exclusions:
    """The caller's `exclude` list, ready to be matched against phrases.

    An excluded phrase in capitals may be an acronym or merely shouted, so the record decides:
    "AIDS" spares "aid" in a record that has both, and "CATS" excludes "cat" in one about cats.
    """

    def __init__(self, phrases: tuple[str, ...], tokeniser: Tokeniser) -> None:
        texts = [clean(phrase, "title", tokeniser.version).text for phrase in phrases]
        texts += [text.rstrip(_CLOSING_MARKS).lstrip(_OPENING_MARKS) for text in texts]
        self._stems = set(map(tokeniser.phrase_stems, texts))
        self._spellings = {*map(spelling_key, texts), *(text.lower() for text in texts)}
        self._as_typed: dict[str, list[Stems]] = defaultdict(list)  # By the key in lower case.
        for text in texts:
            self._as_typed[spelling_key(text.lower())].append(tokeniser.phrase_stems(text))

    def cover(self, phrase: Phrase, record: PhraseFinder) -> bool:
        """Whether the phrase, found or proposed for this record, is excluded."""
        if not self._stems:
            return False
        key = spelling_key(phrase.text)
        if phrase.stems in self._stems or {key, phrase.text.lower()} & self._spellings:
            return True
        return any(record.first(typed) is None for typed in self._as_typed.get(key, ()))


exclusions = lru_cache(maxsize=8)(Exclusions)  # The records of a batch or a run share their list.
