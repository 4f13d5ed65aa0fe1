"""Finds the whole name or title of a work that a phrase is a part of."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from model.record import FieldName
from model.text.capitals import Capital, could_be_name, in_title_case, name_links
from model.text.phrases import LONGEST_PHRASE
from model.text.places import place_of
from model.text.title_names import STATUTE, names_in
from model.text.tokens import Gap, Tokens
from model.text.words import STOP_WORDS
from model.vocabulary.vocabulary import Vocabulary

_WORD = r"[A-Z][a-z]+\b(?!')"  # Not a possessive, which is the work's author.
# In mid-sentence: "Their Eyes Were Watching God", "To Kill a Mockingbird", "Pride and Prejudice".
_CAPITALISED_RUN = re.compile(
    rf"(?<=[a-z,] )((?:An?|The) )?+"
    rf"({_WORD}(?: and {_WORD}|(?: (?:an? |the |of |of [A-Z][a-z]+'s )?{_WORD})+))(?!-| [A-Z])"
)
# "European Convention on Human Rights", "Gone with the Wind"; but also "Tuesday in Holy Week".
_JOINED_RUN = re.compile(
    rf"(?:{_WORD} )*({_WORD}) (?:on|with|in|for|against)(?: the)? ({_WORD})(?: {_WORD})*(?!-)"
)
_STOP_WORD_NAMES = frozenset({"May", "More", "Who", "Will"})  # Theresa May, Doctor Who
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
        """A name that holds these tokens and more, and that is told by its words, if one does.

        It may be the title of a work, or any name in a title whose capitals say nothing.
        """
        if self._capitals[first] < Capital.STYLED:
            return None
        field, start, end = self._tokens.place(first, length)
        for name_start, name_end in self._names_near(field, start, end):
            if name_start <= start and end <= name_end:
                opening, closing = self._tokens.within(field, name_start, name_end)
                return (opening, closing) if length < closing - opening <= LONGEST_PHRASE else None
        return None

    def _names_near(self, field: FieldName, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The characters that such names take up."""
        text = self._texts[field]
        if field == "title":
            yield from names_in(text)
        if in_title_case(text, field):
            return
        near = max(0, start - _CONTEXT), end + _CONTEXT
        yield from (statute.span(1) for statute in STATUTE.finditer(text, *near))
        for run in _CAPITALISED_RUN.finditer(text, *near):
            if self._is_title(run):
                yield run.span(2)
        for run in _JOINED_RUN.finditer(text, *near):
            is_repeated = sum(one.count(run[0]) for one in self._texts.values()) > 1
            if is_repeated and not any(map(self._is_name, run.groups())):
                yield run.span()

    def _is_title(self, run: re.Match[str]) -> bool:
        """Only a title gives a capital to a word like "Were", or to two that seldom have one."""
        words, before = run[2].split(), run.string[: run.start()]
        if words[1] == "and":
            names = sum(map(self._is_name, words[::2]))
            return names <= before.endswith("'s ")  # Sartre's Being and Nothingness
        *earlier, last = (word.istitle() and word.lower() in STOP_WORDS for word in words)
        if not last:
            return any(earlier)
        # The last word may open a sentence whose stop was lost, or be the month of a date.
        is_date = run.string[run.end() + 1 : run.end() + 2].isdigit()
        return bool(run[1] or sum(earlier) > 1 or (words[-1] in _STOP_WORD_NAMES and not is_date))

    def _is_name(self, word: str) -> bool:
        return bool(
            could_be_name(word) or place_of(word) or word.lower() in self._vocabulary.capitalised
        )

    @cached_property
    def _links(self) -> list[bool]:
        """[tokens + 1]: whether each token is part of the same name as the one before it."""
        links = name_links(self._tokens.capitals, self._tokens.gaps == int(Gap.BREAK))
        return list(links.tolist())
