"""Finds the whole name or title of a work that a phrase is a part of."""

import re
from collections.abc import Mapping
from functools import cached_property

from model.record import FieldName
from model.text.capitals import Capital, could_be_name, in_title_case, name_links
from model.text.phrases import LONGEST_PHRASE
from model.text.places import place_of
from model.text.tokens import Gap, Tokens
from model.text.words import STOP_WORDS
from model.vocabulary.vocabulary import Vocabulary

_WORD = r"[A-Z][a-z]+\b(?!')"  # Not a possessive, which is the work's author.
# In mid-sentence: "Their Eyes Were Watching God", "To Kill a Mockingbird", "Pride and Prejudice".
_CAPITALISED_RUN = re.compile(
    rf"(?<=[a-z,] )(?:(?:An?|The) )?+({_WORD}(?: and {_WORD}|(?: (?:an? |the |of )?{_WORD})+))"
    r"(?!-| [A-Z])"
)
_CONTEXT = 100  # Characters on either side of a phrase; more than any title of a work has.

Stretch = tuple[int, int]  # The position of its first token, and the one after its last.


class Names:
    """The names in one record."""

    def __init__(self, texts: Mapping[FieldName, str], tokens: Tokens, vocabulary: Vocabulary):
        self._texts, self._tokens, self._vocabulary = texts, tokens, vocabulary
        self._capitals: list[int] = tokens.capitals.tolist()

    def name_round(self, first: int, length: int) -> Stretch | None:
        """The run of capitalised words that goes on before or after these tokens, if one does."""
        start, end = first, first + length
        if max(self._capitals[start:end]) < Capital.PARTICLE:  # As for most phrases.
            return None
        while self._links[start]:
            start -= 1
        while self._links[end]:
            end += 1
        return (start, end) if end - start > length else None

    def work_round(self, first: int, length: int) -> Stretch | None:
        """The title of a work that holds these tokens and more, if one does."""
        if self._capitals[first] != Capital.NAME:
            return None
        field, start, end = self._tokens.place(first, length)
        text, split = self._texts[field], self._vocabulary.tokeniser.split
        if in_title_case(text, field):
            return None
        for run in _CAPITALISED_RUN.finditer(text, max(0, start - _CONTEXT), end + _CONTEXT):
            if run.start(1) <= start and end <= run.end() and self._is_title(run[1].split()):
                opening, size = first - len(split(text[run.start(1) : start])), len(split(run[1]))
                return (opening, opening + size) if length < size <= LONGEST_PHRASE else None
        return None

    def _is_title(self, words: list[str]) -> bool:
        """Only a title gives a capital to a word like "Were", or to two that seldom have one."""
        if words[1] == "and":
            return not any(map(self._is_name, words[::2]))
        *earlier, last = (word.istitle() and word.lower() in STOP_WORDS for word in words)
        return any(earlier) and not last  # The last may open a sentence whose stop was lost.

    def _is_name(self, word: str) -> bool:
        return bool(
            could_be_name(word) or place_of(word) or word.lower() in self._vocabulary.capitalised
        )

    @cached_property
    def _links(self) -> list[bool]:
        """[tokens + 1]: whether each token is part of the same name as the one before it."""
        links = name_links(self._tokens.capitals, self._tokens.gaps == int(Gap.BREAK))
        return list(links.tolist())
