"""The names in a title in Title Case, where capitals do not show them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from model.text.capitals import could_be_name
from model.text.name_words import GIVEN_NAMES, NAME_OPENERS
from model.text.places import place_of
from model.text.words import STOP_WORDS, folded

# Periods, events, regions and bodies whose names are made of common words, one on each line.
NAMES_FILE = Path(__file__).with_name("names.txt")

_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]++(?![-\w])"
_NO_STOP = r"(?!(?:And|As|At|By|For|From|In|On|Through|To|With)\b)"
_PAIR = re.compile(rf"\b({_CAPITALISED}) (?=({_CAPITALISED}))")
# The word after one of these is taken for a place if it may be one: "in Turkey", "in Guinea".
_AFTER_PREPOSITION = re.compile(rf"\b(?i:in|from|across) ({_CAPITALISED})(?! [A-Z])")
# Only a work's title can open with an article after a possessive: "Walker's The Color Purple".
_NEXT_WORD = rf" (?:of |of the |and the )?{_NO_STOP}{_CAPITALISED}"
_AFTER_AUTHOR = re.compile(rf"(?:'s|s') (?:The|An?) ({_CAPITALISED}(?:{_NEXT_WORD})*)")
_LONGEST_TITLE = 1000  # In characters. Nothing longer is searched, or kept in the cache.


def names_in(title: str) -> list[tuple[int, int]]:
    """The start and the end of each name that its words give away."""
    return _names_in(title[:_LONGEST_TITLE])


@lru_cache(maxsize=16)  # Each phrase of a record asks in turn.
def _names_in(title: str) -> list[tuple[int, int]]:
    listed = [name.span() for name in _listed_names().finditer(title)]
    places = [word.span(1) for word in _AFTER_PREPOSITION.finditer(title) if place_of(word[1])]
    works = [work.span(1) for work in _AFTER_AUTHOR.finditer(title)]
    return [*works, *listed, *people_in(title), *places]


def people_in(title: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each person's name.

    A given name opens one before any word, and a word like "Bill" before an unknown word.
    """
    for pair in _PAIR.finditer(title, endpos=_LONGEST_TITLE):
        first, second = folded(pair[1]), pair[2].lower()
        is_name = first in GIVEN_NAMES or (first in NAME_OPENERS and could_be_name(second))
        if is_name and second not in STOP_WORDS:
            yield pair.start(), pair.end(2)


@cache
def _listed_names() -> re.Pattern[str]:
    names = sorted(NAMES_FILE.read_text("utf-8").splitlines(), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
